foreach name : ['arguments', 'copies', 'formats', 'lifetime', 'refusals']
  # The last picks its own models of the strict driver.
  extra = name == 'refusals' ? [strict_dep] : []
  program = executable(name, name + '.c', include_directories: '..', link_with: support, dependencies: [test_dependencies, extra])
  suite = name == 'refusals' ? ['images', 'own_driver'] : 'images'
  test('images/' + name, program, suite: suite, env: test_environment, timeout: 600)
endforeach
test('faults/images', executable('faults', 'faults.c', dependencies: sweep_dep), suite: 'faults', timeout: 900)
