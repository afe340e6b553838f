test_dependencies = [
  internals_dep,
  cmocka,
  cc.find_library('m', required: false),
  declare_dependency(compile_args: '-DTEST_SOURCES="@0@"'.format(meson.current_source_dir())),
]
support_sources = files(
  'support/arrays.c',
  'support/families.c',
  'support/gate.c',
  'support/products.c',
  'support/testing.c',
)
subdir('support')
support_sources += system_support
support = static_library('support', support_sources, dependencies: test_dependencies)

# One program for each file. The folders mirror src/.
test_programs = [
  'algorithms/commands',
  'algorithms/by_key',
  'algorithms/evaluate',
  'algorithms/gather',
  'algorithms/library',
  'algorithms/macros',
  'algorithms/map',
  'algorithms/parts',
  'algorithms/reduce',
  'algorithms/repeat',
  'algorithms/scan',
  'algorithms/search',
  'algorithms/select',
  'algorithms/spmv',
  'algorithms/tables',
  'base/error',
  'base/hash',
  'base/narrow',
  'algorithms/gemm',
  'algorithms/gemm_kernels',
  'algorithms/gemm_types',
  'algorithms/matvec',
  'algorithms/number_types',
  'algorithms/random',
  'algorithms/transpose',
  'algorithms/histogram',
  'algorithms/sort',
  'base/text',
  'check/findings',
  'check/real_addresses',
  'check/reports',
  'cl/atomic',
  'cl/branches',
  'cl/collectives',
  'cl/rules',
  'cost/measure',
  'cost/predict',
  'device/capabilities',
  'device/open',
  'device/partition',
  'device/selector',
  'graph/fusion',
  'graph/memory',
  'graph/plan',
  'graph/random',
  'graph/record',
  'graph/streams',
  'graph/while',
  'launch/arguments',
  'launch/grid',
  'launch/limits',
  'launch/overlap',
  'launch/pointers',
  'launch/types',
  'managed/advice',
  'managed/faults',
  'managed/migration',
  'managed/mirror',
  'managed/model',
  'memory/allocation',
  'memory/mapped',
  'memory/real_addresses',
  'multi/balance',
  'multi/run',
  'multi/spread',
  'os/files',
  'os/threads',
  'pipeline/pipeline',
  'observe/findings',
  'observe/rules',
  'program/build',
  'program/bundle',
  'program/cache',
  'program/traits',
  'program/crowd',
  'program/offsets',
  'program/preprocessor',
  'program/remember',
  'program/reuse',
  'program/source',
  'program/spirv',
  'released/values',
  'runtime/address_space',
  'runtime/process',
  'runtime/signals',
  'runtime/states',
  'stream/branch',
  'stream/failure',
  'stream/host_functions',
  'stream/inputs',
  'stream/listener',
  'stream/many',
  'stream/order',
  'transfer/copy',
  'transfer/fill',
  'transfer/host_copy',
  'transfer/peer',
  'transfer/strided',
  'tune/kernel',
  'tune/library',
]

if on_windows
  subdir('windows')
  subdir_done()
endif

subdir('cli')
subdir('install')
subdir('observe')

# To give Ferry's cache a binary, pocl compiles each kernel a second time, in a form that no launch uses. These tests
# build hundreds of variants, which pocl's own cache keeps. They start first, so that short tests fill the end of a run.
many_kernels = {'env': {'FERRY_CACHE_DIR': 'off'}, 'priority': 1, 'timeout': 900}
few_kernels = {'env': test_environment, 'timeout': 600}
compile_many = ['cl/collectives', 'graph/fusion', 'graph/memory', 'graph/random']

# The suite `compiler`: these are about source and the code made from it. They use one thread and one stream.
about_the_compiler = [
  'graph/fusion',
  'graph/plan',
  'graph/random',
  'launch/grid',
  'launch/limits',
  'launch/types',
  'program/build',
  'program/bundle',
  'program/preprocessor',
  'program/reuse',
  'program/source',
  'program/spirv',
  'program/traits',
]

# The suite `by_runtime`: these meet features or build logs that differ between runtimes, unlike the rest of their folder.
by_runtime = ['program/build', 'program/offsets', 'program/reuse', 'program/spirv']

foreach name : test_programs
  program = executable(name.underscorify(), name + '.c', link_with: support, dependencies: test_dependencies)
  suite = name.split('/')[0]
  test(
    name,
    program,
    suite: [suite, name in about_the_compiler ? 'compiler' : [], name in by_runtime ? 'by_runtime' : []],
    kwargs: suite == 'algorithms' or name in compile_many ? many_kernels : few_kernels,
  )
endforeach
add_test_setup('check', env: {'FERRY_CHECK': '1'})
subdir('icd')
subdir('faults')
subdir('images')
subdir('interop')
subdir('os')
subdir('property')
subdir('fuzz')
subdir('every_kernel')
subdir('compilers')

# These model cards with the strict driver, whatever runtime is chosen, as does all of the suite `own_driver`.
foreach name : ['device/numa', 'device/retarget', 'memory/pool', 'transfer/peer_strict']
  program = executable(name.underscorify(), name + '.c', link_with: support, dependencies: [test_dependencies, strict_dep])
  test(name, program, suite: [name.split('/')[0], 'own_driver'], env: test_environment, timeout: 600)
endforeach
test(
  'cli/topology',
  python,
  args: [files('cli/topology.py'), ferry_command, strict_icd, hwloc.found() ? 'hwloc' : 'sysfs'],
  suite: 'cli',
  env: test_environment,
  timeout: 600,
)
subdir('fft')
subdir('mpi')
subdir('cuda')
subdir('multi')
