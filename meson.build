project(
  'ferry',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
python = find_program('python3')
public_include = include_directories('include')

add_project_arguments('-D_GNU_SOURCE', '-DFERRY_VERSION="@0@"'.format(meson.project_version()), language: 'c')
add_project_arguments(
  cc.get_supported_arguments('-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

on_windows = host_machine.system() == 'windows'
if on_windows
  # C99's printf formats with either C library, and nothing of the compiler's to ship beside the files.
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO=1', '-D_FILE_OFFSET_BITS=64', language: 'c')
  add_project_link_arguments('-static', language: 'c')
elif host_machine.system() == 'darwin'
  add_project_arguments('-D_DARWIN_C_SOURCE', language: 'c')
endif

subdir('include')
subdir('cl')
subdir('src')

# A project that includes Ferry gets the library and the command alone.
if meson.is_subproject()
  subdir_done()
endif

# Tests and examples keep compiled kernels out of the user's own cache.
test_environment = environment({'FERRY_CACHE_DIR': meson.current_build_dir() / 'tests' / 'cache'})

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
if get_option('examples')
  subdir('examples')
endif
if get_option('bench')
  subdir('bench')
endif
