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
subdir('observe')
subdir('memory')
subdir('cache')
subdir('preprocessor')
subdir('source')
subdir('signature')
subdir('program')
subdir('transfer')
subdir('launch')
subdir('managed')
subdir('check')
subdir('runtime')
subdir('interop')
subdir('pipeline')
subdir('algorithms')
subdir('graph')
subdir('cost')
subdir('tune')
subdir('multi')

# Compiled once. Tests link this archive, in which the inner functions are still visible.
internals = static_library(
  'ferry-internals',
  library_sources,
  include_directories: [public_include, private_include],
  dependencies: [system_dependencies, libc_additions],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internals_dep = declare_dependency(
  link_with: internals,
  include_directories: [public_include, private_include],
  dependencies: [system_dependencies, libc_additions],
)

# A DLL takes its exports from a list, so that one set of headers and objects serves it and the static library.
exports = {}
if on_windows
  exports = {
    'vs_module_defs': custom_target(
      output: 'ferry.def',
      command: [python, files('../scripts/list_exports.py'), '@OUTPUT@', '@DEPFILE@', meson.project_source_root() / 'include'],
      depfile: 'ferry.def.d',
    ),
  }
endif

# Never unloaded, since its threads and exit hooks outlive a dlclose.
libferry = shared_library(
  'ferry',
  link_whole: internals,
  include_directories: public_include, # for ferry-uninstalled.pc
  dependencies: system_dependencies,
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  version: meson.project_version(),
  install: true,
  kwargs: exports,
)
ferry_dep = declare_dependency(link_with: libferry, include_directories: public_include)

# Hidden visibility means nothing to a static link, where inner names such as error_set would collide with the
# program's own. So the archive holds one object, linked from all the others, in which those names are local.
prelink = cc.cmd_array() + ['-r', '-nostdlib', '-o', '@OUTPUT@']
if host_machine.system() == 'darwin'
  # Apple's linker makes hidden names local by itself.
  whole_library = custom_target(input: internals, output: 'ferry.o', command: [prelink, '-Wl,-all_load', '@INPUT@'])
else
  # A name in a section group cannot become local, and neither can one in link-time bytecode.
  prelink += cc.get_supported_link_arguments('-Wl,--force-group-allocation')
  if cc.get_id() == 'gcc'
    prelink += cc.get_supported_link_arguments('-flinker-output=nolto-rel')
  endif
  if get_option('b_lto')
    prelink += '-flto'
  endif
  prelinked = custom_target(
    input: internals,
    output: 'prelinked.o',
    command: [prelink, get_option('c_link_args'), '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive'],
  )
  # Windows' objects have no visibility.
  localise = on_windows ? ['--wildcard', '--keep-global-symbol=ferry_*'] : ['--localize-hidden']
  whole_library = custom_target(
    input: prelinked,
    output: 'ferry.o',
    command: [find_program('objcopy', 'llvm-objcopy'), localise, '@INPUT@', '@OUTPUT@'],
  )
endif
libferry_static = static_library('ferry', whole_library, pic: true, install: true)
ferry_static_dep = declare_dependency(
  link_with: libferry_static,
  include_directories: public_include,
  dependencies: system_dependencies,
)

meson.override_dependency('ferry', get_option('default_library') == 'static' ? ferry_static_dep : ferry_dep)

subdir('package')
subdir('cli')
subdir('fft')
subdir('mpi')
subdir('cuda')
