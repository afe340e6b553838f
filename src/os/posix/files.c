#include "os/files.h"

#include "os/reading.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static os_file_error last_error(void)
{
    if (errno == ENOENT || errno == ENOTDIR)
        return OS_FILE_MISSING;
    if (errno == ENOMEM)
        return OS_FILE_NO_MEMORY;
    return errno == EISDIR ? OS_FILE_IS_FOLDER : errno;
}

os_reason os_system_reason(os_file_error error)
{
    os_reason reason;
    (void)snprintf(reason.text, sizeof reason.text, "%s", strerror(error));
    return reason;
}

os_file_error file_read_some(native_file file, char *bytes, size_t room, size_t *count)
{
    ssize_t taken;
    while ((taken = read(file, bytes, room)) < 0) {
        if (errno != EINTR)
            return last_error();
    }
    *count = (size_t)taken;
    return 0;
}

static os_file_error read_open_file(int descriptor, size_t limit, os_file_contents *contents)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return last_error();
    if (S_ISDIR(facts.st_mode))
        return OS_FILE_IS_FOLDER;
    contents->identity = (os_file_identity){.volume = (uint64_t)facts.st_dev, .number = facts.st_ino};
    return file_read_to_end(descriptor, (uint64_t)facts.st_size, limit, contents);
}

os_file_error os_read_file(const char *path, size_t limit, os_file_contents *contents)
{
    *contents = (os_file_contents){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return last_error();
    const os_file_error error = read_open_file(descriptor, limit, contents);
    close(descriptor);
    return error;
}

static os_file_error check_private(int descriptor, bool is_folder)
{
    struct stat facts;
    if (fstat(descriptor, &facts) != 0)
        return last_error();
    if (!is_folder && !S_ISREG(facts.st_mode))
        return OS_FILE_NOT_REGULAR;
    return facts.st_uid == geteuid() && !(facts.st_mode & (S_IWGRP | S_IWOTH)) ? 0 : OS_FILE_NOT_PRIVATE;
}

static os_file_error make_folders(const char *path)
{
    char part[PATH_MAX];
    const size_t length = strlen(path);
    if (length >= sizeof part)
        return ENAMETOOLONG;
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (mkdir(part, S_IRWXU) != 0 && errno != EEXIST)
            return errno;
    }
    return 0;
}

os_file_error os_folder_open_private(const char *path, os_folder *folder)
{
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;
    folder->descriptor = open(path, flags);
    if (folder->descriptor < 0 && errno == ENOENT) {
        const os_file_error error = make_folders(path);
        if (error)
            return error;
        folder->descriptor = open(path, flags);
    }
    if (folder->descriptor < 0)
        return errno;
    const os_file_error error = check_private(folder->descriptor, true);
    if (error)
        os_folder_close(*folder);
    return error;
}

void os_folder_close(os_folder folder)
{
    close(folder.descriptor);
}

os_file_error os_folder_check_writable(os_folder folder)
{
    return faccessat(folder.descriptor, ".", W_OK, 0) == 0 ? 0 : errno;
}

os_file_error os_folder_read(os_folder folder, const char *name, size_t limit, os_file_contents *contents)
{
    *contents = (os_file_contents){0};
    const int descriptor = openat(folder.descriptor, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return last_error();
    os_file_error error = check_private(descriptor, false);
    if (!error)
        error = read_open_file(descriptor, limit, contents);
    if (!error)
        futimens(descriptor, NULL);
    close(descriptor);
    return error;
}

static os_file_error write_all(int descriptor, const char *bytes, size_t count)
{
    /* A write past this limit would end the process with SIGXFSZ. */
    struct rlimit largest;
    if (getrlimit(RLIMIT_FSIZE, &largest) == 0 && count > largest.rlim_cur)
        return OS_FILE_TOO_LARGE;
    while (count > 0) {
        const ssize_t written = write(descriptor, bytes, count);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written < 0 ? errno : ENOSPC;
        bytes += written;
        count -= (size_t)written;
    }
    return 0;
}

os_file_error os_folder_replace(os_folder folder, const char *name, const void *bytes, size_t count)
{
    /* Containers that share a folder repeat process numbers, so the time is part of the name. */
    static atomic_uint files_made;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char unfinished[NAME_MAX + 1];
    (void)snprintf(unfinished, sizeof unfinished, "%s" OS_UNFINISHED_MARK "%ld-%u-%ld", name, (long)getpid(),
                   atomic_fetch_add(&files_made, 1), now.tv_nsec);

    const int descriptor =
        openat(folder.descriptor, unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return last_error();
    os_file_error error = write_all(descriptor, bytes, count);
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (!error && renameat(folder.descriptor, unfinished, folder.descriptor, name) != 0)
        error = last_error();
    if (error)
        os_folder_remove(folder, unfinished);
    return error;
}

void os_folder_remove(os_folder folder, const char *name)
{
    unlinkat(folder.descriptor, name, 0);
}

static double seconds_between(struct timespec from, struct timespec to)
{
    return (double)(to.tv_sec - from.tv_sec) + 1e-9 * (double)(to.tv_nsec - from.tv_nsec);
}

void os_folder_list(os_folder folder, void (*visit)(const os_folder_item *item, void *context), void *context)
{
    /* A descriptor of its own, since a listing has a position. */
    const int descriptor = openat(folder.descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    DIR *listing = fdopendir(descriptor);
    if (!listing) {
        close(descriptor);
        return;
    }
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat facts;
        if (fstatat(descriptor, entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(facts.st_mode))
            visit(&(os_folder_item){entry->d_name, (size_t)facts.st_size, seconds_between(facts.st_mtim, now)},
                  context);
    }
    closedir(listing);
}
