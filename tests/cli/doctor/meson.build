mock_driver = shared_module('mock-driver', 'mock_driver.c', dependencies: system_dependencies)
system_loader = cc.find_library('OpenCL', required: false)
faulty_loader = []
if system_loader.found()
  faulty_loader = shared_module('faulty-loader', 'faulty_loader.c', dependencies: [system_dependencies, system_loader])
endif

foreach name : ['doctor', 'selftest']
  test(
    'cli/' + name,
    python,
    args: [files(name + '.py'), ferry_command, mock_driver, faulty_loader],
    # They choose their own drivers, as the icd suite does, so the stages that vary the runtime leave them out.
    suite: ['doctor', 'icd'],
    env: test_environment,
    timeout: 600,
  )
endforeach
