foreach name : ['npy_bytes', 'number']
  program = executable(
    'cli_' + name,
    name + '.c',
    include_directories: '..',
    link_with: [cli_parts, support],
    dependencies: test_dependencies,
  )
  test('cli/' + name, program, suite: 'cli', timeout: 300)
endforeach

# These run the command itself, on files that NumPy writes and reads back.
foreach name : ['arguments', 'arrays', 'cache', 'commands', 'costs', 'embed', 'outputs']
  test(
    'cli/' + name,
    python,
    args: [files(name + '.py'), ferry_command],
    suite: name == 'embed' ? ['cli', 'by_runtime'] : 'cli',
    env: test_environment,
    timeout: 600,
  )
endforeach

subdir('doctor')
