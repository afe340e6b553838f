# The headers here are the same on every system. posix/ and windows/ each implement them.
library_sources += files('faults.c', 'reading.c', 'reasons.c', 'thread.c')
subdir(on_windows ? 'windows' : 'posix')
