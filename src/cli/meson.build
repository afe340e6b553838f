page_names = ['report.css', 'report.html', 'report.js', 'timeline.js', 'words.js']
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
    'json.c',
    'npy.c',
    'npy_header.c',
    'number.c',
    'offload.c',
    'place.c',
    'place_hwloc.c',
    'page.c',
    'quantity.c',
    'request.c',
    'source.c',
    'survey.c',
    'trace_reader.c',
  ),
  page_source,
  include_directories: public_include,
  dependencies: cli_dependencies,
)

# Linked statically, so that it runs from any prefix.
ferry_command = executable(
  'ferry',
  files(
    'advise.c',
    'bench.c',
    'build.c',
    'devices.c',
    'main.c',
    'report.c',
    'run.c',
    'topology.c',
    'tune.c',
  ),
  link_with: cli_parts,
  dependencies: [ferry_static_dep, cli_dependencies],
  install: true,
)
meson.override_find_program('ferry', ferry_command)
