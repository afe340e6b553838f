posix_sources = files(
  'clock.c',
  'files.c',
  'handlers.c',
  'library.c',
  'output.c',
  'pages.c',
  'paths.c',
  'process.c',
  'signals.c',
  'thread.c',
  'fault_handler.c',
  'fault_waits.c',
  'dual_mapping.c',
  'valgrind.c',
)
without_numa = files('../numa_absent.c')
library_sources += [posix_sources, host_machine.system() == 'linux' ? files('numa.c') : without_numa]

system_dependencies = [dependency('threads'), cc.find_library('dl', required: false)]
libc_additions = declare_dependency()
program_additions = declare_dependency()

# The command's own copy, since the library hides these names.
command_os_sources = files('../child_lines.c', 'child.c', 'clock.c', 'library.c', 'machine.c')
