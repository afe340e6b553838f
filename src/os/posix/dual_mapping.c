/* Both views map the same anonymous shared-memory file, with one file for each part. */
#include "os/dual_mapping.h"

#include "os/pages.h"
#include "os/posix/flavour.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach/vm_inherit.h>
#define INHERIT_NONE VM_INHERIT_NONE
#endif

size_t os_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

size_t os_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 && (size_t)pages < SIZE_MAX / 2 / os_page_bytes() ? (size_t)pages * os_page_bytes() : SIZE_MAX / 2;
}

size_t os_dual_granularity(void)
{
    return os_page_bytes();
}

static int create_nameless_file(void)
{
#if OS_USES_LINUX && defined(MFD_CLOEXEC)
    return memfd_create("ferry-managed", MFD_CLOEXEC);
#else
    static atomic_uint files_made;
    char name[32];
    snprintf(name, sizeof name, "/ferry-%d-%u", (int)getpid(), files_made++);
    const int file = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file >= 0)
        shm_unlink(name);
    return file;
#endif
}

static bool map_file(int file, char *pages, size_t bytes)
{
    if (mmap(pages, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) == MAP_FAILED)
        return false;
#ifdef __linux__
    madvise(pages, bytes, MADV_DONTFORK);
#else
    minherit(pages, bytes, INHERIT_NONE);
#endif
    return true;
}

static bool map_part(char *first, char *second, size_t bytes)
{
    const int file = create_nameless_file();
    if (file < 0)
        return false;
    const bool mapped =
        ftruncate(file, (off_t)bytes) == 0 && map_file(file, first, bytes) && map_file(file, second, bytes);
    close(file);
    return mapped;
}

char *os_dual_map(char *reserved, size_t bytes)
{
    char *second_view = os_reserve(bytes, os_page_bytes());
    const size_t part = os_dual_part_bytes(bytes);
    for (size_t done = 0; second_view && done < bytes; done += part) {
        if (!map_part(second_view + done, reserved + done, bytes - done < part ? bytes - done : part)) {
            os_unmap(second_view, bytes);
            os_unmap_to_reserve(reserved, bytes);
            return NULL;
        }
    }
    return second_view;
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

void os_populate(void *pages, size_t bytes)
{
#if OS_USES_LINUX && defined(MADV_POPULATE_WRITE)
    madvise(pages, bytes, MADV_POPULATE_WRITE);
#else
    (void)pages;
    (void)bytes;
#endif
}

void os_discard(void *pages, size_t bytes)
{
#if OS_USES_LINUX
    madvise(pages, bytes, MADV_REMOVE);
#else
    (void)pages;
    (void)bytes;
#endif
}

size_t os_mapping_limit(void)
{
    const size_t usual = 65530;
    char digits[32] = "";
    FILE *file = OS_USES_LINUX ? fopen("/proc/sys/vm/max_map_count", "re") : NULL;
    if (!file)
        return usual;
    const size_t limit = fgets(digits, sizeof digits, file) ? strtoul(digits, NULL, 10) : 0;
    fclose(file);
    return limit > 0 ? limit : usual;
}
