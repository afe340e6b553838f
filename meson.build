project(
  'ferry',
  'c',
  version: '0.1.0',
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

subdir('include')
subdir('cl')
subdir('src')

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
