#include "files.h"

#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* Some systems refuse more than INT_MAX bytes in one call. */
static unsigned largest_transfer(size_t bytes)
{
    return bytes < 1U << 30 ? (unsigned)bytes : 1U << 30;
}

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
            const ssize_t count = read(descriptor, grown + *size, largest_transfer(capacity - *size));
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
    const int descriptor = system_open_for_reading(path);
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

/* Every file that has a temporary file. Links change in single stores, so the handler sees a whole list. */
static atomic_file *written;

static void remove_written(void)
{
    for (const atomic_file *file = written; file; file = file->next_written)
        unlink(file->temporary);
}

static void forget_temporary(atomic_file *file)
{
    atomic_file **link = &written;
    while (*link && *link != file)
        link = &(*link)->next_written;
    if (*link)
        *link = file->next_written;
    free(file->temporary);
    file->temporary = NULL;
}

static void remove_temporary(atomic_file *file)
{
    if (file->temporary)
        unlink(file->temporary);
    forget_temporary(file);
}

static ferry_status create_temporary(atomic_file *file, int *descriptor)
{
    const int folder_length = (int)(system_last_name(file->path) - file->path);
    char *name = NULL;
    if (asprintf(&name, "%.*s.ferry-XXXXXX", folder_length, file->path) < 0)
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

/* system_resolve for a file that does not exist yet. */
static char *resolve_new_path(const char *path)
{
    const char *name = system_last_name(path);
    char *given = name > path ? strndup(path, (size_t)(name - path)) : strdup(".");
    char *folder = given ? system_resolve(given) : NULL;
    char *resolved = NULL;
    if (folder && asprintf(&resolved, "%s/%s", folder, name) < 0)
        resolved = NULL;
    free(folder);
    free(given);
    return resolved;
}

ferry_status atomic_file_prepare(atomic_file *file, const char *path)
{
    *file = (atomic_file){0};
    struct stat facts;
    const bool exists = system_has_entry(path);
    if (exists || errno == ENOENT)
        file->path = exists ? system_resolve(path) : resolve_new_path(path);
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
        const ssize_t count = write(descriptor, bytes + done, largest_transfer(size - done));
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

ferry_status atomic_file_write(atomic_file *file, const void *head, size_t head_bytes, const void *body,
                               size_t body_bytes)
{
    system_on_interrupt(remove_written);
    int descriptor = -1;
    ferry_status status = create_temporary(file, &descriptor);
    if (status != FERRY_OK)
        return status;
    system_take_permissions(descriptor, file->path);
    if (!write_all(descriptor, head, head_bytes) || !write_all(descriptor, body, body_bytes) ||
        !system_flush_to_disk(descriptor))
        status = system_failure("write");
    if (close(descriptor) != 0 && status == FERRY_OK)
        status = system_failure("write");
    return status;
}

ferry_status atomic_file_commit(atomic_file *file)
{
    if (!system_rename(file->temporary, file->path))
        return system_failure("write");
    forget_temporary(file);
    return FERRY_OK;
}

void atomic_file_free(atomic_file *file)
{
    remove_temporary(file);
    free(file->path);
    file->path = NULL;
}
