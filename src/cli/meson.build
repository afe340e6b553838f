page_names = ['report.css', 'report.html', 'report.js', 'timeline.js', 'format.js']
page_paths = []
foreach name : page_names
  page_paths += 'page' / name
endforeach
page_source = custom_target(
  output: 'page_files.c',
  command: [python, files('../../scripts/embed.py'), '--table', 'page.h', 'page_files', '@OUTPUT@',
            meson.current_source_dir() / 'page', page_names],
  depend_files: page_paths,
)

# Apart from the commands themselves, so that tests can link it.
cli_dependencies = [libc_additions, cc.find_library('m', required: false)]
hwloc = dependency('hwloc', version: '>=2', required: get_option('hwloc'))
if hwloc.found()
  cli_dependencies += declare_dependency(compile_args: '-DHAVE_HWLOC', dependencies: hwloc)
endif
jansson = dependency('jansson', version: '>=2.11', required: get_option('jansson'))
report_sources = []
if jansson.found()
  cli_dependencies += declare_dependency(compile_args: '-DHAVE_JANSSON', dependencies: jansson)
  report_sources = [files('page.c', 'trace_reader.c'), page_source]
endif
cli_parts = static_library(
  'ferry-cli',
  files(
    'argument.c',
    'array.c',
    'command_line.c',
    'copy_matrix.c',
    'fault.c',
    'files.c',
    'location.c',
    'location_hwloc.c',
    'npy.c',
    'npy_header.c',
    'number.c',
    'offload.c',
    'quantity.c',
    'quote.c',
    'request.c',
    'source.c',
    on_windows ? 'system_windows.c' : 'system_posix.c',
  ),
  report_sources,
  files('../base/format.c', '../base/text.c'), # the command's own copies, since the library hides these names
  include_directories: [public_include, private_include],
  dependencies: cli_dependencies,
)

# The doctor and the self-test look below the public API, at the system.
cli_diagnosis = static_library(
  'ferry-diagnosis',
  files(
    'doctor/diagnosis.c',
    'doctor/doctor.c',
    'doctor/drivers.c',
    'doctor/gpus.c',
    'doctor/kernels.c',
    'doctor/probes.c',
    'doctor/registry.c',
    'doctor/vendors.c',
    'print.c',
    'selftest/algorithms.c',
    'selftest/checks.c',
    'selftest/memory.c',
    'selftest/selftest.c',
    'subprocess.c',
  ),
  command_os_sources,
  include_directories: [public_include, private_include],
  dependencies: [system_dependencies, libc_additions],
)

# Linked statically, so that it runs from any prefix.
ferry_command = executable(
  'ferry',
  files(
    'advise.c',
    'bench.c',
    'build.c',
    'cache.c',
    'cc.c',
    'devices.c',
    'embed.c',
    'embed_text.c',
    'main.c',
    'report.c',
    'run.c',
    'topology.c',
    'tune.c',
  ),
  include_directories: private_include,
  link_with: [cli_diagnosis, cli_parts],
  dependencies: [ferry_static_dep, cli_dependencies, program_additions],
  install: true,
)
install_man(files('../../docs/ferry.1'))
meson.override_find_program('ferry', ferry_command)
