#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some systems refuse more than INT_MAX bytes in one call. */
#define MOST_AT_ONCE ((size_t)1 << 30)

#define system_failure(action) failure(FERRY_ERR_IO, "cannot %s it: %s", action, strerror(errno))

bool file_has_suffix(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

static ferry_status read_to_end(int descriptor, size_t capacity, unsigned char **bytes, size_t *size)
{
    for (;; capacity *= 2) {
        unsigned char *grown = realloc(*bytes, capacity);
        if (!grown)
            return memory_failure();
        *bytes = grown;
        while (*size < capacity) {
            const size_t room = capacity - *size;
            const ssize_t count = read(descriptor, grown + *size, room < MOST_AT_ONCE ? room : MOST_AT_ONCE);
            if (count == 0)
                return FERRY_OK;
            if (count < 0 && errno != EINTR)
                return system_failure("read");
            *size += count > 0 ? (size_t)count : 0;
        }
    }
}

ferry_status file_read(const char *path, unsigned char **bytes, size_t *size)
{
    *bytes = NULL;
    *size = 0;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return system_failure("read");
    /* The spare room lets the read that finds the end happen without growing. */
    struct stat facts;
    const size_t capacity = (fstat(descriptor, &facts) == 0 ? (size_t)facts.st_size : 0) + BUFSIZ;
    const ferry_status status = read_to_end(descriptor, capacity, bytes, size);
    close(descriptor);
    if (status != FERRY_OK) {
        free(*bytes);
        *bytes = NULL;
    }
    return status;
}

/* Every replacement that has a temporary file. Links change in single stores, so the handler sees a whole list. */
static replacement *written;

static void remove_written_and_die(int signal_number)
{
    for (const replacement *file = written; file; file = file->next_written)
        unlink(file->temporary);
    raise(signal_number);
}

static void watch_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    const struct sigaction removal = {.sa_handler = remove_written_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(fatal[i], &removal, NULL);
    }
    /* Passing the limit on file sizes then fails the write. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

static void forget_temporary(replacement *file)
{
    replacement **link = &written;
    while (*link && *link != file)
        link = &(*link)->next_written;
    if (*link)
        *link = file->next_written;
    free(file->temporary);
    file->temporary = NULL;
}

static void remove_temporary(replacement *file)
{
    if (file->temporary)
        unlink(file->temporary);
    forget_temporary(file);
}

static ferry_status create_temporary(replacement *file, int *descriptor)
{
    const int folder_length = (int)(strrchr(file->path, '/') - file->path);
    char *name = NULL;
    if (asprintf(&name, "%.*s/.ferry-XXXXXX", folder_length, file->path) < 0)
        return memory_failure();
    *descriptor = mkstemp(name);
    if (*descriptor < 0) {
        const ferry_status status = system_failure("write");
        free(name);
        return status;
    }
    file->temporary = name;
    file->next_written = written;
    written = file;
    return FERRY_OK;
}

/* realpath for a file that does not exist yet. */
static char *resolve_new_path(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *given = slash ? strndup(path, (size_t)(name - path)) : strdup(".");
    char *folder = given ? realpath(given, NULL) : NULL;
    char *resolved = NULL;
    if (folder && asprintf(&resolved, "%s/%s", folder, name) < 0)
        resolved = NULL;
    free(folder);
    free(given);
    return resolved;
}

ferry_status replacement_prepare(replacement *file, const char *path)
{
    *file = (replacement){0};
    struct stat facts;
    const bool exists = lstat(path, &facts) == 0;
    if (exists || errno == ENOENT)
        file->path = exists ? realpath(path, NULL) : resolve_new_path(path);
    if (!file->path || (exists && (stat(path, &facts) != 0 || access(path, W_OK) != 0)))
        return system_failure("write");
    if (exists && !S_ISREG(facts.st_mode))
        return failure(FERRY_ERR_IO, "cannot write it: it is %s",
                       S_ISDIR(facts.st_mode) ? "a folder" : "no plain file");

    int descriptor = -1;
    const ferry_status status = create_temporary(file, &descriptor);
    if (status == FERRY_OK)
        close(descriptor);
    remove_temporary(file);
    return status;
}

static bool write_all(int descriptor, const unsigned char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(descriptor, bytes + done, size - done < MOST_AT_ONCE ? size - done : MOST_AT_ONCE);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Those of the file that is replaced, or of any new file. */
static mode_t permissions_for(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) == 0)
        return facts.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

ferry_status replacement_write(replacement *file, const void *head, size_t head_bytes, const void *body,
                               size_t body_bytes)
{
    watch_signals();
    int descriptor = -1;
    ferry_status status = create_temporary(file, &descriptor);
    if (status != FERRY_OK)
        return status;
    /* A file system without permissions refuses this, and is none the worse. */
    fchmod(descriptor, permissions_for(file->path));
    if (!write_all(descriptor, head, head_bytes) || !write_all(descriptor, body, body_bytes) || fsync(descriptor) != 0)
        status = system_failure("write");
    if (close(descriptor) != 0 && status == FERRY_OK)
        status = system_failure("write");
    return status;
}

ferry_status replacement_commit(replacement *file)
{
    if (rename(file->temporary, file->path) != 0)
        return system_failure("write");
    forget_temporary(file);
    return FERRY_OK;
}

void replacement_free(replacement *file)
{
    remove_temporary(file);
    free(file->path);
    file->path = NULL;
}
