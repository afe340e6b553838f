# The strict driver of docs/contributing.md. The loader finds it by strict.icd; a test that steers it also links it.
strict_icd = shared_library(
  'strict-icd',
  files(
    'driver/backend.c',
    'driver/buffer.c',
    'driver/command.c',
    'driver/control.c',
    'driver/copy.c',
    'driver/device.c',
    'driver/dispatch.c',
    'driver/engine.c',
    'driver/event.c',
    'driver/image.c',
    'driver/kernel.c',
    'driver/launch.c',
    'driver/map.c',
    'driver/models.c',
    'driver/objects.c',
    'driver/order.c',
    'driver/platform.c',
    'driver/program.c',
    'driver/queue.c',
  ),
  include_directories: [include_directories('..'), private_include, public_include],
  dependencies: system_dependencies,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
)
# Every loader takes a folder of such files, CUDA's only with a final slash. Only ocl-icd would take the library itself.
configure_file(output: 'strict.icd', command: ['echo', strict_icd.full_path()], capture: true)
strict_vendors = meson.current_build_dir() + '/'
strict_dep = declare_dependency(link_with: strict_icd, include_directories: include_directories('..'))
strict_support = static_library('strict-support', 'folder.c', 'raw.c', dependencies: [test_dependencies, strict_dep])

foreach name : ['behaviour', 'hardware', 'miscompile', 'process', 'reports']
  program = executable(name, name + '.c', link_with: [support, strict_support], dependencies: [test_dependencies, strict_dep])
  test('icd/' + name, program, suite: 'icd', env: test_environment, timeout: 600)
endforeach

# `meson test --setup strict` runs the whole suite on it.
foreach setup, devices : {
  'strict': 'discrete+discrete',
  'strict_amd': 'amd+amd',
  'strict_intel': 'intel',
  'strict_m1': 'm1',
  'strict_minimal': 'minimal',
}
  add_test_setup(setup, env: {'OCL_ICD_VENDORS': strict_vendors, 'STRICT_ICD_DEVICES': devices, 'FERRY_DEVICE': ''})
endforeach
