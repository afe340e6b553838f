# These need fork or signals. So do most that are not in test_programs, or the strict driver, which is for Linux's loader.
not_on_windows = ['managed/faults', 'program/cache', 'program/crowd', 'runtime/address_space', 'runtime/process',
                  'runtime/signals']
also_on_windows = [
  'cli/npy_bytes',
  'cli/number',
  'images/arguments',
  'images/copies',
  'images/formats',
  'images/lifetime',
  'interop/adoption',
  'interop/call',
  'windows/habits',
]
if jansson.found()
  also_on_windows += 'observe/trace_bytes'
endif

foreach name : test_programs + also_on_windows
  if name not in not_on_windows
    program = executable(
      name.underscorify(),
      '..' / name + '.c',
      link_with: [cli_parts, support],
      dependencies: [test_dependencies, jansson],
    )
    test(name, program, suite: name.split('/')[0], env: test_environment, timeout: 600)
  endif
endforeach

# It looks at the files from Linux.
if meson.is_cross_build()
  test(
    'windows/outside',
    python,
    args: [
      files('outside.py', '../../scripts/wine'),
      find_program('objdump').full_path(),
      find_program('nm').full_path(),
      libferry,
      libferry_static,
      ferry_command,
      executable('guest', 'guest.c', 'guest_names.c', dependencies: ferry_dep),
      executable('guest_static', 'guest.c', 'guest_names.c', dependencies: ferry_static_dep),
    ],
    suite: 'windows',
    env: test_environment,
    timeout: 600,
    priority: 1,
  )
endif
