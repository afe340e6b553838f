library_sources += files(
  'cache.c',
  'cache_upkeep.c',
)
