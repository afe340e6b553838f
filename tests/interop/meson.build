interop_dependencies = [test_dependencies, declare_dependency(include_directories: include_directories('..'))]

foreach name : ['adoption', 'call']
  program = executable('interop_' + name, name + '.c', link_with: support, dependencies: interop_dependencies)
  test('interop/' + name, program, suite: 'interop', env: test_environment, timeout: 600)
endforeach

# It chooses the strict driver for itself.
program = executable('interop_lifetimes', 'lifetimes.c', link_with: support, dependencies: [test_dependencies, strict_dep])
test('interop/lifetimes', program, suite: 'icd', env: test_environment, timeout: 600)
