# libferry-mpi, where there is an MPI. Only the public headers are in reach.
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if not mpi.found()
  subdir_done()
endif

mpi_include = include_directories('include')
libferry_mpi = shared_library(
  'ferry-mpi',
  files(
    'all_reduce.c',
    'cluster.c',
    'operators.c',
    'exchange.c',
    'job.c',
    'staging.c',
    'messages.c',
    'placement.c',
    'progress_thread.c',
    'watchdog.c',
  ),
  include_directories: mpi_include,
  dependencies: [ferry_dep, mpi, dependency('threads')],
  gnu_symbol_visibility: 'hidden',
  install_rpath: '$ORIGIN',
  version: meson.project_version(),
  install: true,
)
install_headers('include/ferry/mpi.h', subdir: 'ferry')
ferry_mpi_dep = declare_dependency(
  link_with: libferry_mpi,
  include_directories: mpi_include,
  dependencies: [ferry_dep, mpi],
)
meson.override_dependency('ferry-mpi', ferry_mpi_dep)

# MPI's own flags come from mpicc.
import('pkgconfig').generate(
  libraries: ['-L${libdir}', '-lferry-mpi'],
  requires: 'ferry',
  name: 'Ferry on MPI',
  filebase: 'ferry-mpi',
  description: 'A device for each MPI rank, and messages in stream order. Compile with mpicc',
)
