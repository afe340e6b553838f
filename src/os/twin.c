#include "os/twin.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t os_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t os_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 && (size_t)pages < SIZE_MAX / 2 / os_page_bytes() ? (size_t)pages * os_page_bytes() : SIZE_MAX / 2;
}

static int create_nameless_file(void)
{
#ifdef MFD_CLOEXEC
    return memfd_create("ferry-managed", MFD_CLOEXEC);
#else
    static atomic_uint files_made;
    char name[32];
    snprintf(name, sizeof name, "/ferry-%d-%u", (int)getpid(), files_made++);
    const int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    shm_unlink(name);
    return file;
#endif
}

static char *map_file(int file, char *where, size_t bytes)
{
    char *pages = mmap(where, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | (where ? MAP_FIXED : 0), file, 0);
    if (pages == MAP_FAILED)
        return NULL;
#ifdef MADV_DONTFORK
    madvise(pages, bytes, MADV_DONTFORK);
#else
    minherit(pages, bytes, VM_INHERIT_NONE);
#endif
    return pages;
}

char *os_twin_map(char *reserved, size_t bytes)
{
    const int file = create_nameless_file();
    if (file < 0)
        return NULL;
    char *twin = ftruncate(file, (off_t)bytes) == 0 ? map_file(file, NULL, bytes) : NULL;
    if (twin && !map_file(file, reserved, bytes)) {
        munmap(twin, bytes);
        twin = NULL;
    }
    close(file);
    return twin;
}

void os_unmap_to_reserve(char *pages, size_t bytes)
{
    if (mmap(pages, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED)
        mprotect(pages, bytes, PROT_NONE);
}

bool os_protect(char *pages, size_t bytes, page_access access)
{
    static const int flags[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
    return mprotect(pages, bytes, flags[access]) == 0;
}

void os_populate(char *pages, size_t bytes)
{
#ifdef MADV_POPULATE_WRITE
    madvise(pages, bytes, MADV_POPULATE_WRITE);
#else
    (void)pages;
    (void)bytes;
#endif
}

size_t os_mapping_limit(void)
{
    const size_t usual = 65530;
    char digits[32] = "";
    FILE *file = fopen("/proc/sys/vm/max_map_count", "re");
    if (!file)
        return usual;
    const size_t limit = fgets(digits, sizeof digits, file) ? strtoul(digits, NULL, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : usual;
}
