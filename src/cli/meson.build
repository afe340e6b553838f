# Apart from the commands themselves, so that tests can link it. Only the public headers are in reach.
cli_dependencies = [cc.find_library('m', required: false)]
hwloc = dependency('hwloc', version: '>=2', required: get_option('hwloc'))
if hwloc.found()
  cli_dependencies += declare_dependency(compile_args: '-DHAVE_HWLOC', dependencies: hwloc)
endif
cli_parts = static_library(
  'ferry-cli',
  files(
    'argument.c',
    'array.c',
    'command_line.c',
    'fault.c',
    'files.c',
    'format.c',
    'npy.c',
    'npy_header.c',
    'number.c',
    'offload.c',
    'place.c',
    'place_hwloc.c',
    'request.c',
    'source.c',
    'survey.c',
  ),
  include_directories: public_include,
  dependencies: cli_dependencies,
)

# Linked statically, so that it runs from any prefix.
ferry_command = executable(
  'ferry',
  files(
    'build.c',
    'devices.c',
    'main.c',
    'run.c',
    'topology.c',
  ),
  link_with: cli_parts,
  dependencies: [ferry_static_dep, cli_dependencies],
  install: true,
)
meson.override_find_program('ferry', ferry_command)
