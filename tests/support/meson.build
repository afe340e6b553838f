# What differs between systems. On Windows it includes the few calls of POSIX that tests make.
if on_windows
  system_support = files('windows/child.c', 'windows/posix.c', 'windows/scratch.c')
  test_dependencies += declare_dependency(
    compile_args: ['-include', meson.current_source_dir() / 'windows/posix.h'],
    include_directories: include_directories('windows', '..'),
    dependencies: program_additions,
  )
else
  system_support = files('child.c', 'scratch.c')
endif
