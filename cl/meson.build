# Embedded in the library as source. A kernel reaches cl/NAME as #include <ferry/NAME>.
embedded_names = [
  'warp.h',
  'warp_local.h',
  'warp_ptx.h',
  'warp_sub_groups.h',
]
