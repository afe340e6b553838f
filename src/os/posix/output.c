#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

os_file_error os_output_open(const char *path, os_output *file)
{
    /* Without O_NONBLOCK, opening a pipe would wait for its reader. */
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (descriptor < 0)
        return errno == ENXIO ? OS_FILE_NOT_REGULAR : errno;
    struct stat facts;
    if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        close(descriptor);
        return OS_FILE_NOT_REGULAR;
    }
    *file =
        (os_output){descriptor, {.volume = (uint64_t)facts.st_dev, .number = facts.st_ino}, (uint64_t)facts.st_size};
    return 0;
}

void os_output_close(os_output file)
{
    /* A forked child shares the claim, and would keep it. */
    flock(file.descriptor, LOCK_UN);
    close(file.descriptor);
}

bool os_output_claim(os_output file)
{
    /* On a file system without locks, no other writer can be detected. */
    return flock(file.descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

os_file_error os_output_write(os_output file, uint64_t offset, const char *bytes, size_t count)
{
    /* A write past this limit would end the process with SIGXFSZ. */
    struct rlimit largest;
    if (getrlimit(RLIMIT_FSIZE, &largest) == 0 && offset + count > largest.rlim_cur)
        return OS_FILE_TOO_LARGE;
    for (size_t done = 0; done < count;) {
        const ssize_t written = pwrite(file.descriptor, bytes + done, count - done, (off_t)(offset + done));
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        done += (size_t)written;
    }
    return 0;
}

os_file_error os_output_cut(os_output file, uint64_t bytes)
{
    return ftruncate(file.descriptor, (off_t)bytes) == 0 ? 0 : errno;
}
