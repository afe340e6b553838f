library_sources += files(
  '../numa_absent.c',
  'clock.c',
  'files.c',
  'folders.c',
  'library.c',
  'output.c',
  'pages.c',
  'paths.c',
  'privacy.c',
  'process.c',
  'signals.c',
  'thread.c',
  'fault_handler.c',
  'wide.c',
)

system_dependencies = [cc.find_library('advapi32')]
# In the usual code model, variables are reached through stubs that the linker merges by name. In the static library
# they would merge with those of a program's own variables.
direct_addressing = cc.get_supported_arguments(cc.get_id() == 'gcc' ? '-mcmodel=small' : '-fno-auto-import')
libc_additions = declare_dependency(
  compile_args: ['-include', meson.current_source_dir() / 'libc.h', direct_addressing],
)

# For the command, the examples and the tests. The library itself calls none of winpthreads, which has clock_gettime.
program_additions = declare_dependency(
  sources: import('windows').compile_resources('utf8.rc', depend_files: 'utf8.manifest', include_directories: '.'),
  link_whole: static_library('ferry-tmpfile', 'tmpfile.c'),
  dependencies: [libc_additions, cc.find_library('winpthread')],
)

# The command's own copy, since the library hides these names.
command_os_sources = files(
  '../child_lines.c',
  '../reading.c',
  '../reasons.c',
  'child.c',
  'clock.c',
  'files.c',
  'library.c',
  'machine.c',
  'paths.c',
  'process.c',
  'thread.c',
  'wide.c',
)
