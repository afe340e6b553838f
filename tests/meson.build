test_dependencies = [internals_dep, cmocka, cc.find_library('m', required: false)]
support = static_library('support', files('support/families.c', 'support/testing.c'), dependencies: test_dependencies)

# Tests keep compiled kernels out of the user's own cache.
test_environment = environment({'FERRY_CACHE_DIR': meson.current_build_dir() / 'cache'})

# One program for each file. The folders mirror src/.
test_programs = [
  'base/text',
]

foreach name : test_programs
  program = executable(name.underscorify(), name + '.c', link_with: support, dependencies: test_dependencies)
  test(name, program, suite: name.split('/')[0], env: test_environment, timeout: 600)
endforeach
