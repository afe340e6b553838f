# The fallbacks that macOS takes, run on Linux: these objects come before the library's own. Without _GNU_SOURCE, a call
# that only Linux has would not even be declared.
if host_machine.system() != 'linux'
  subdir_done()
endif

fallbacks = static_library(
  'fallbacks',
  [posix_sources, without_numa],
  c_args: ['-DFERRY_PLAIN_POSIX', '-U_GNU_SOURCE', '-D_DEFAULT_SOURCE', '-Werror=implicit-function-declaration'],
  include_directories: private_include,
)
foreach name : ['os/threads', 'managed/migration']
  program = executable(
    'plain_' + name.underscorify(),
    '..' / name + '.c',
    include_directories: '..',
    link_whole: fallbacks,
    link_with: support,
    dependencies: test_dependencies,
  )
  test(name + ' on plain POSIX', program, suite: 'os', env: test_environment, timeout: 600)
endforeach

valgrind = find_program('valgrind', required: false)
if valgrind.found() and get_option('b_sanitize') == 'none'
  # Debian 12's valgrind cannot read the DWARF 5 of clang, and gives up.
  program = executable(
    'valgrind',
    'valgrind.c',
    include_directories: '..',
    link_with: support,
    link_args: '-Wl,--strip-debug',
    dependencies: test_dependencies,
    override_options: 'optimization=2',
  )
  test('os/valgrind', valgrind, args: ['--quiet', program], suite: 'os', timeout: 600)
endif
