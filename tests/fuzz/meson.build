# With Clang and a sanitizer these are libFuzzer programs, for scripts/fuzz. In any other build they replay their seeds.
fuzz_targets = [
  'bundle',
  'cache',
  'expression',
  'npy',
  'number',
  'quantity',
  'rewrite',
  'selector',
  'settings',
  'source',
  'spirv',
  'stored',
]
if jansson.found()
  fuzz_targets += 'trace'
endif

has_fuzzer = get_option('b_sanitize').contains('address') and cc.links(
  'int LLVMFuzzerTestOneInput(const char *data, unsigned long size) { return 0; }',
  args: '-fsanitize=fuzzer',
  name: 'libFuzzer',
)
if has_fuzzer
  # Coverage counters would slow the other tests, so the parsers are compiled again, and linked ahead of the library.
  parsers = []
  foreach name : [
    'algorithms/expression',
    'algorithms/expression_check',
    'algorithms/tuning',
    'base/format',
    'base/text',
    'cli/array',
    'cli/npy',
    'cli/npy_header',
    'cli/number',
    'cli/quantity',
    'device/selector',
    'device/settings',
    'preprocessor/condition',
    'preprocessor/expander',
    'preprocessor/macro',
    'preprocessor/predefined',
    'preprocessor/preprocessor',
    'preprocessor/token_list',
    'signature/traits',
    'signature/const_flow',
    'signature/outline',
    'source/build_log',
    'source/bundle',
    'cache/cache',
    'source/options',
    'base/record',
    'signature/rewrite',
    'source/source',
    'source/source_files',
    'source/spirv_module',
    'signature/spirv_signature',
    'program/stored',
    'preprocessor/tokens',
  ]
    parsers += meson.project_source_root() / 'src' / name + '.c'
  endforeach
  if jansson.found()
    parsers += files('../../src/cli/trace_reader.c')
  endif
  fuzz_dep = declare_dependency(
    link_whole: static_library('parsers', parsers, c_args: '-fsanitize=fuzzer-no-link', dependencies: [internals_dep, jansson]),
    compile_args: '-fsanitize=fuzzer-no-link',
    link_args: '-fsanitize=fuzzer',
  )
else
  fuzz_dep = declare_dependency(link_whole: static_library('replay', 'replay.c'))
endif

foreach name : fuzz_targets
  program = executable(
    name,
    name + '.c',
    link_with: cli_parts,
    link_args: name == 'source' ? '-Wl,--wrap=os_read_file' : [],
    dependencies: [fuzz_dep, internals_dep, cli_dependencies],
  )
  seeds = meson.current_source_dir() / 'seeds' / name
  test('fuzz/' + name, program, args: has_fuzzer ? ['-runs=0', seeds] : seeds, suite: 'fuzz', timeout: 300)
endforeach
