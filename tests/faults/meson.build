wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'free', 'mmap64', 'munmap',
                'pthread_create', 'pthread_join']
  wrapped += '-Wl,--wrap=' + name
endforeach

sweep_dep = declare_dependency(
  link_whole: static_library('sweep', 'allocator.c', 'sweep.c', dependencies: [test_dependencies, strict_dep]),
  link_with: [support, strict_support],
  link_args: wrapped,
  dependencies: [test_dependencies, strict_dep],
)

foreach name : ['copies', 'kernels', 'library', 'managed']
  # The library's sweeps are mostly builds of its kernels. The others start every thread that those do.
  suite = name == 'library' ? ['faults', 'compiler'] : 'faults'
  test('faults/' + name, executable(name, name + '.c', dependencies: sweep_dep), suite: suite, timeout: 900)
endforeach
