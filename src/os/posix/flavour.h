/* Each call that only Linux has stands beside a fallback. tests/os/ compiles the fallbacks on Linux too. */
#ifndef FERRY_OS_POSIX_FLAVOUR_H
#define FERRY_OS_POSIX_FLAVOUR_H

#if defined(__linux__) && !defined(FERRY_PLAIN_POSIX)
#define OS_USES_LINUX 1
#else
#define OS_USES_LINUX 0
#endif

#endif
