# `ferry cc` and libferry-cuda, where there is clang 19 with its LLVM.
wanted = get_option('cuda').disable_auto_if(meson.is_subproject()).require(
  get_option('b_sanitize') == 'none',
  error_message: 'The programs that clang links cannot load a library that is built with a sanitizer',
).require(
  host_machine.system() == 'linux' and cc.sizeof('void *') == 8 and not meson.is_cross_build(),
  error_message: '`ferry cc` needs a native build for 64-bit Linux',
)
llvm_config = find_program('llvm-config-19', 'llvm-config', version: ['>=19', '<20'], required: wanted)
has_cuda = llvm_config.found()
if has_cuda
  llvm_place = {}
  foreach part : ['bindir', 'includedir', 'libdir']
    llvm_place += {part: run_command(llvm_config, '--' + part, check: true).stdout().strip()}
  endforeach
  clang = find_program(llvm_place['bindir'] / 'clang', required: wanted)
  llvm_library = cc.find_library(
    'LLVM-19',
    dirs: llvm_place['libdir'],
    has_headers: 'llvm-c/Core.h',
    header_args: '-I' + llvm_place['includedir'],
    required: wanted,
  )
  has_cuda = clang.found() and llvm_library.found()
endif
if not has_cuda
  subdir_done()
endif
llvm = declare_dependency(compile_args: ['-isystem', llvm_place['includedir']], dependencies: llvm_library)
subdir('translate')

cuda_include = include_directories('include', is_system: true)
libferry_cuda = shared_library(
  'ferry-cuda',
  files(
    '../base/text.c',
    'runtime/arrays.c',
    'runtime/context.c',
    'runtime/copies.c',
    'runtime/errors.c',
    'runtime/events.c',
    'runtime/graphs.c',
    'runtime/io.c',
    'runtime/launch.c',
    'runtime/managed_pages.c',
    'runtime/memory.c',
    'runtime/messages.c',
    'runtime/modules.c',
    'runtime/properties.c',
    'runtime/registered.c',
    'runtime/registry.c',
    'runtime/streams.c',
  ),
  include_directories: [cuda_include, private_include],
  dependencies: [ferry_dep, dependency('threads'), cc.find_library('dl', required: false)],
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,nodelete',
  install_rpath: '$ORIGIN',
  version: meson.project_version(),
  install: true,
)
install_subdir('include', install_dir: get_option('includedir') / 'ferry-cuda', strip_directory: true)
ferry_cuda_dep = declare_dependency(link_with: libferry_cuda, include_directories: cuda_include)
meson.override_dependency('ferry-cuda', ferry_cuda_dep)
import('pkgconfig').generate(
  libraries: ['-L${libdir}', '-lferry-cuda'],
  requires: 'ferry',
  subdirs: 'ferry-cuda',
  name: 'Ferry\'s CUDA runtime',
  filebase: 'ferry-cuda',
  description: 'What objects from `ferry cc` link with',
)

cc_places = ['-DCLANG_PATH="@0@"'.format(clang.full_path())]
foreach part : ['includedir', 'libdir']
  relative = run_command(
    python,
    ['-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))'],
    get_option('prefix') / get_option(part),
    get_option('prefix') / get_option('bindir'),
    check: true,
  )
  cc_places += '-DBINDIR_TO_@0@="@1@"'.format(part.to_upper(), relative.stdout().strip())
endforeach
configure_file(input: 'cc/sources.in', output: 'ferry-cc.sources', configuration: {'ROOT': meson.project_source_root()})
ferry_cc = executable(
  'ferry-cc',
  files(
    'cc/bitcode.c',
    'cc/compile.c',
    'cc/device_code.c',
    'cc/host_code.c',
    'cc/link.c',
    'cc/main.c',
    'cc/options.c',
    'cc/repairs.c',
    'cc/shadows.c',
    'cc/sides.c',
    'cc/toolkit.c',
    'cc/tools.c',
    'cc/unsupported.c',
    'cc/string_list.c',
  ),
  c_args: cc_places,
  dependencies: translator_dep,
  install_rpath: llvm_place['libdir'],
  install: true,
)
meson.override_find_program('ferry-cc', ferry_cc)

# For the project's own programs: custom_target(input: 'a.cu', output: 'a', kwargs: cuda_program)
cuda_command = [ferry_cc, '-O1', '-Wall', '-Wextra', '@INPUT@', '-o', '@OUTPUT@', '-MD', '-MF', '@DEPFILE@']
if get_option('werror')
  cuda_command += ['-Xcompiler', '-Werror']
endif
cuda_program = {'command': cuda_command, 'depfile': '@PLAINNAME@.d', 'depends': libferry_cuda, 'build_by_default': true}
# Meson cannot run a custom target as a test, but can pass it to this.
starter = find_program('env')
