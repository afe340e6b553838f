library_sources += files(
  'condition.c',
  'expander.c',
  'macro.c',
  'predefined.c',
  'preprocessor.c',
  'symbols.c',
  'token_list.c',
  'tokens.c',
)
