private_include = include_directories('.')

if not cc.has_header('CL/cl.h')
  error('The OpenCL headers are missing: install opencl-headers.')
endif

# Each folder adds its files, lowest layer first.
library_sources = []
subdir('os')
subdir('base')
subdir('driver')
subdir('device')
subdir('stream')
subdir('memory')
subdir('program')
subdir('transfer')
subdir('launch')
subdir('runtime')
subdir('algorithms')

system_dependencies = [dependency('threads'), cc.find_library('dl', required: false)]

# Compiled once. Tests link this archive, in which the inner functions are still visible.
internals = static_library(
  'ferry-internals',
  library_sources,
  include_directories: [public_include, private_include],
  dependencies: system_dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internals_dep = declare_dependency(
  link_with: internals,
  include_directories: [public_include, private_include],
  dependencies: system_dependencies,
)

# Never unloaded, since its threads and exit hooks outlive a dlclose.
libferry = shared_library(
  'ferry',
  link_whole: internals,
  dependencies: system_dependencies,
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  version: meson.project_version(),
  install: true,
)
ferry_dep = declare_dependency(link_with: libferry, include_directories: public_include)
meson.override_dependency('ferry', ferry_dep)

subdir('cli')
