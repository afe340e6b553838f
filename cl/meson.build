# Embedded in the library as source. A kernel reaches cl/NAME as #include <ferry/NAME>.
embedded_names = [
  'probe.cl',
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
