/* Stands in for the C library's calls that hand a buffer to the system, and first brings managed memory in it to the
 * host. A program links this library before the C library, so the calls of libstdc++'s streams come here too. Those
 * inside the C library do not, which is why fread and fwrite are here beside read and write. */
#include "base/numbers.h"
#include "managed_pages.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/uio.h>

typedef void (*any_function)(void);

static void will_read(const void *buffer, size_t bytes)
{
    managed_pages_fault_in(buffer, bytes, FERRY_HOST_READS);
}

static void will_write(void *buffer, size_t bytes)
{
    managed_pages_fault_in(buffer, bytes, FERRY_HOST_WRITES);
}

static void will_use_parts(const struct iovec *parts, size_t count, ferry_host_use use)
{
    if (!managed_pages_were_added() || !parts || count > IOV_MAX)
        return;
    for (size_t i = 0; i < count; i++)
        managed_pages_fault_in(parts[i].iov_base, parts[i].iov_len, use);
}

static void will_use_message(const struct msghdr *message, ferry_host_use use)
{
    if (managed_pages_were_added() && message)
        will_use_parts(message->msg_iov, message->msg_iovlen, use);
}

/* There is no next definition if this library was loaded after the C library. Then the first is the C library's. */
static any_function find_original(_Atomic(any_function) *kept, const char *name)
{
    any_function original = *kept;
    if (original)
        return original;
    void *found = dlsym(RTLD_NEXT, name);
    if (!found)
        found = dlsym(RTLD_DEFAULT, name);
    memcpy((void *)&original, (const void *)&found, sizeof original);
    *kept = original;
    return original;
}

/* The name is given to the assembler, since the headers rename or inline some of these. The original is found at the
 * start, because dlsym is not safe in a signal handler.
 * NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(result, name, parameters, arguments, preparation)                          \
    static _Atomic(any_function) original_##name;                                       \
    __attribute__((constructor)) static void find_##name(void)                          \
    {                                                                                   \
        find_original(&original_##name, #name);                                         \
    }                                                                                   \
    FERRY_API result wrapped_##name parameters __asm__(#name);                          \
    result wrapped_##name parameters                                                    \
    {                                                                                   \
        preparation;                                                                    \
        return ((result(*) parameters)find_original(&original_##name, #name))arguments; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* In each family, the macro's last two arguments are the parameters and arguments that follow the buffer. */
#define LIST(...) __VA_ARGS__
#define WRAP_INPUT(name, parameters, arguments) \
    WRAP(ssize_t, name, (int file, void *to, LIST parameters), (file, to, LIST arguments), will_write(to, bytes))
#define WRAP_OUTPUT(name, parameters, arguments)                                                     \
    WRAP(ssize_t, name, (int file, const void *from, LIST parameters), (file, from, LIST arguments), \
         will_read(from, bytes))
#define WRAP_VECTOR(name, use, parameters, arguments)                                                          \
    WRAP(ssize_t, name, (int file, const struct iovec *parts, LIST parameters), (file, parts, LIST arguments), \
         will_use_parts(parts, (size_t)count, use))
#define WRAP_FREAD(name, parameters, arguments) \
    WRAP(size_t, name, (void *to, LIST parameters), (to, LIST arguments), will_write(to, capped_product(size, count)))
#define WRAP_FWRITE(name, parameters, arguments)                                    \
    WRAP(size_t, name, (const void *from, LIST parameters), (from, LIST arguments), \
         will_read(from, capped_product(size, count)))

/* clang-format off */
WRAP_INPUT(read, (size_t bytes), (bytes))
WRAP_INPUT(pread, (size_t bytes, off_t at), (bytes, at))
WRAP_INPUT(pread64, (size_t bytes, off_t at), (bytes, at))
WRAP_INPUT(recv, (size_t bytes, int flags), (bytes, flags))
WRAP_INPUT(recvfrom, (size_t bytes, int flags, struct sockaddr *peer, socklen_t *length), (bytes, flags, peer, length))
WRAP_INPUT(__read_chk, (size_t bytes, size_t room), (bytes, room))
WRAP_INPUT(__pread_chk, (size_t bytes, off_t at, size_t room), (bytes, at, room))
WRAP_INPUT(__pread64_chk, (size_t bytes, off_t at, size_t room), (bytes, at, room))
WRAP_INPUT(__recv_chk, (size_t bytes, size_t room, int flags), (bytes, room, flags))
WRAP_INPUT(__recvfrom_chk, (size_t bytes, size_t room, int flags, struct sockaddr *peer, socklen_t *length),
           (bytes, room, flags, peer, length))

WRAP_OUTPUT(write, (size_t bytes), (bytes))
WRAP_OUTPUT(pwrite, (size_t bytes, off_t at), (bytes, at))
WRAP_OUTPUT(pwrite64, (size_t bytes, off_t at), (bytes, at))
WRAP_OUTPUT(send, (size_t bytes, int flags), (bytes, flags))
WRAP_OUTPUT(sendto, (size_t bytes, int flags, const struct sockaddr *peer, socklen_t length),
            (bytes, flags, peer, length))

WRAP_VECTOR(readv, FERRY_HOST_WRITES, (int count), (count))
WRAP_VECTOR(preadv, FERRY_HOST_WRITES, (int count, off_t at), (count, at))
WRAP_VECTOR(preadv64, FERRY_HOST_WRITES, (int count, off_t at), (count, at))
WRAP_VECTOR(preadv2, FERRY_HOST_WRITES, (int count, off_t at, int flags), (count, at, flags))
WRAP_VECTOR(preadv64v2, FERRY_HOST_WRITES, (int count, off_t at, int flags), (count, at, flags))
WRAP_VECTOR(writev, FERRY_HOST_READS, (int count), (count))
WRAP_VECTOR(pwritev, FERRY_HOST_READS, (int count, off_t at), (count, at))
WRAP_VECTOR(pwritev64, FERRY_HOST_READS, (int count, off_t at), (count, at))
WRAP_VECTOR(pwritev2, FERRY_HOST_READS, (int count, off_t at, int flags), (count, at, flags))
WRAP_VECTOR(pwritev64v2, FERRY_HOST_READS, (int count, off_t at, int flags), (count, at, flags))

WRAP(ssize_t, recvmsg, (int file, struct msghdr *message, int flags), (file, message, flags),
     will_use_message(message, FERRY_HOST_WRITES))
WRAP(ssize_t, sendmsg, (int file, const struct msghdr *message, int flags), (file, message, flags),
     will_use_message(message, FERRY_HOST_READS))

WRAP_FREAD(fread, (size_t size, size_t count, FILE *file), (size, count, file))
WRAP_FREAD(fread_unlocked, (size_t size, size_t count, FILE *file), (size, count, file))
WRAP_FREAD(__fread_chk, (size_t room, size_t size, size_t count, FILE *file), (room, size, count, file))
WRAP_FREAD(__fread_unlocked_chk, (size_t room, size_t size, size_t count, FILE *file), (room, size, count, file))
WRAP_FWRITE(fwrite, (size_t size, size_t count, FILE *file), (size, count, file))
WRAP_FWRITE(fwrite_unlocked, (size_t size, size_t count, FILE *file), (size, count, file))
/* clang-format on */
