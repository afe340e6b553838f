test_dependencies = [internals_dep, cmocka, cc.find_library('m', required: false)]
support = static_library('support', files('support/families.c', 'support/testing.c'), dependencies: test_dependencies)

subdir('cli')
subdir('install')

# One program for each file. The folders mirror src/.
test_programs = [
  'base/text',
]

foreach name : test_programs
  program = executable(name.underscorify(), name + '.c', link_with: support, dependencies: test_dependencies)
  test(name, program, suite: name.split('/')[0], env: test_environment, timeout: 600)
endforeach
