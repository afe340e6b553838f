/* Waiting and waking by calls that a signal handler may make. */
#include "os/fault_handler.h"
#include "os/posix/flavour.h"

#include <unistd.h>

#if OS_USES_LINUX

#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>

static sem_t posts;

bool fault_handler_prepare(void)
{
    return sem_init(&posts, 0, 0) == 0;
}

void fault_semaphore_post(void)
{
    sem_post(&posts);
}

void fault_semaphore_wait(void)
{
    while (sem_wait(&posts) != 0)
        continue;
}

void fault_wait_while(atomic_int *word, int value)
{
    while (*word == value)
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

void fault_set_and_wake(atomic_int *word, int value)
{
    *word = value;
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0); /* a stray wake does no harm */
}

#else

#include <errno.h>
#include <fcntl.h>
#include <sys/select.h>

/* A pipe, since macOS has no unnamed semaphores. */
static int posts[2] = {-1, -1};

bool fault_handler_prepare(void)
{
    if (posts[0] < 0 && pipe(posts) != 0)
        return false;
    return fcntl(posts[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(posts[1], F_SETFD, FD_CLOEXEC) == 0;
}

void fault_semaphore_post(void)
{
    while (write(posts[1], "", 1) < 0 && errno == EINTR)
        continue;
}

void fault_semaphore_wait(void)
{
    for (char post; read(posts[0], &post, 1) != 1;) {
        /* The program has closed a descriptor that was not its own. Returning would invent a request. */
        if (errno != EINTR)
            pause();
    }
}

void fault_wait_while(atomic_int *word, int value)
{
    for (int microseconds = 16; *word == value; microseconds *= microseconds < 1000 ? 2 : 1)
        select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = microseconds});
}

void fault_set_and_wake(atomic_int *word, int value)
{
    *word = value;
}

#endif
