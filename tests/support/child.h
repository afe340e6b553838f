/* For tests of what ends a process, or can happen only once in one. The parent must not have started OpenCL. */
#ifndef FERRY_TESTS_CHILD_H
#define FERRY_TESTS_CHILD_H

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED 0
#endif

typedef struct {
    int exit_status;   /* -1 if a signal ended it */
    int signal;        /* 0 if none did */
    char output[8192]; /* the start of standard output and standard error together */
} child_result;

/* Runs `body` in a forked child, which exits with what it returns. */
child_result run_in_child(int (*body)(void));

#endif
