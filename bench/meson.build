bench_dep = declare_dependency(
  link_with: static_library('bench-support', 'support/report.c', dependencies: ferry_dep),
  include_directories: include_directories('.'),
  dependencies: [ferry_dep, cc.find_library('m', required: false)],
)

# Peers. A benchmark leaves out the comparisons whose peer is missing.
opencl = dependency('OpenCL', required: false)
nvcc = find_program('nvcc', required: false)
