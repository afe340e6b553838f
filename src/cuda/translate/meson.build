prelude_names = ['basics.h', 'device.h', 'narrow.h', 'numbers.h', 'pointers.h', 'warps_local.h', 'warps_ptx.h', 'wide.h']
prelude_paths = []
foreach name : prelude_names
  prelude_paths += 'opencl' / name
endforeach
prelude_source = custom_target(
  output: 'prelude_files.c',
  command: [python, files('../../../scripts/embed.py'), '--table', 'cuda/translate/prelude.h', 'prelude_files', '@OUTPUT@',
            meson.current_source_dir() / 'opencl', prelude_names],
  depend_files: prelude_paths,
)

translator_library = static_library(
  'ferry-translator',
  files(
    '../../base/text.c',
    'accesses.c',
    'addresses.c',
    'aggregates.c',
    'arena.c',
    'arithmetic.c',
    'body.c',
    'calls.c',
    'divergence.c',
    'flow.c',
    'functions.c',
    'guards.c',
    'indirect.c',
    'kernel.c',
    'linear.c',
    'lockstep.c',
    'lower.c',
    'synchronisation.c',
    'passes.c',
    'primitives.c',
    'spaces.c',
    'statements.c',
    'tables.c',
    'translate.c',
    'translator.c',
    'values.c',
    'variables.c',
    'wide.c',
  ),
  prelude_source,
  include_directories: [public_include, private_include],
  dependencies: llvm,
)
translator_dep = declare_dependency(
  link_with: translator_library,
  include_directories: [public_include, private_include],
  dependencies: llvm,
)
