/* The few POSIX functions that many tests use. The build includes this before each test. */
#ifndef FERRY_TESTS_WINDOWS_POSIX_H
#define FERRY_TESTS_WINDOWS_POSIX_H

int setenv(const char *name, const char *value, int overwrite);
int unsetenv(const char *name);
/* Makes a hard link, which takes no privilege. */
int symlink(const char *target, const char *path);

#endif
