/* The system's own types, which the other headers here wrap. */
#ifndef FERRY_OS_NATIVE_H
#define FERRY_OS_NATIVE_H

#ifdef _WIN32

/* Spelled out, since <windows.h> would take names such as `near` and `small` from every file. */
#include <stdbool.h>
#include <stddef.h>

typedef void *native_mutex; /* SRWLOCK */
#define NATIVE_MUTEX_INIT NULL
typedef struct {
    void *lock;
    bool is_written; /* Windows must be told which way it is unlocked */
} native_shared_mutex;
#define NATIVE_SHARED_MUTEX_INIT \
    {                            \
        NULL, false              \
    }
typedef void *native_condition; /* CONDITION_VARIABLE */
typedef void *native_thread;
typedef unsigned long native_key;
typedef void *native_file;
typedef struct {
    native_file handle;
    wchar_t *path; /* nobody can rename the folder while the handle is open */
} native_folder;

#else

#include <pthread.h>

typedef pthread_mutex_t native_mutex;
#define NATIVE_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
typedef pthread_rwlock_t native_shared_mutex;
#define NATIVE_SHARED_MUTEX_INIT PTHREAD_RWLOCK_INITIALIZER
typedef pthread_cond_t native_condition;
typedef pthread_t native_thread;
typedef pthread_key_t native_key;
typedef int native_file;
typedef struct {
    native_file descriptor;
} native_folder;

#endif

#endif
