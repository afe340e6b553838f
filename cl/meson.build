# Embedded in the library as source. A kernel reaches cl/NAME as #include <ferry/NAME>.
embedded_names = [
  'probe.cl',
  'kernels/gemm_cpu.cl',
  'kernels/gemm_direct.cl',
  'kernels/gemm_panels.h',
  'kernels/gemm_shape.h',
  'kernels/gemm_tiled.cl',
  'kernels/random_fill.cl',
  'kernels/square.h',
  'kernels/transpose_cpu.cl',
  'kernels/transpose_gpu.cl',
  'kernels/transpose_shape.h',
  'random.h',
  'warp.h',
  'warp_local.h',
  'warp_ptx.h',
  'warp_sub_groups.h',
]

embedded_source = custom_target(
  'embedded',
  output: 'embedded.c',
  command: [python, files('../scripts/embed.py'), '@OUTPUT@', meson.current_source_dir(), embedded_names],
  depend_files: files(embedded_names),
)
