/* Address space and dual mappings.
 *
 * Windows maps a view only on free addresses, so a reservation is released for a moment before a view takes its place.
 * Nothing else must be put there meanwhile. The system hands out addresses from the bottom or the top of 128 TiB, so
 * reservations are made in the middle, which a process reaches only after using 16 TiB. */
#include "os/pages.h"

#include "os/dual_mapping.h"
#include "os/thread.h"
#include "os/windows/win32.h"

_Static_assert(sizeof(void *) == 8, "Ferry needs a 64-bit Windows");

#define MIDDLE_START ((uintptr_t)16 << 40)
#define MIDDLE_END ((uintptr_t)112 << 40)

/* Held while reservations change. */
static os_mutex lock = OS_MUTEX_INIT;

static uintptr_t round_up(uintptr_t value, size_t step)
{
    return (value + step - 1) / step * step;
}

static SYSTEM_INFO system_info(void)
{
    SYSTEM_INFO facts;
    GetSystemInfo(&facts);
    return facts;
}

size_t os_page_bytes(void)
{
    static atomic_size_t bytes;
    if (bytes == 0)
        bytes = system_info().dwPageSize;
    return bytes;
}

size_t os_dual_granularity(void)
{
    return system_info().dwAllocationGranularity;
}

size_t os_memory_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : SIZE_MAX / 2;
}

static bool reserve_between(uintptr_t start, uintptr_t end)
{
    return start >= end || VirtualAlloc((void *)start, end - start, MEM_RESERVE, PAGE_NOACCESS);
}

static MEMORY_BASIC_INFORMATION area_at(uintptr_t address)
{
    MEMORY_BASIC_INFORMATION area = {0};
    VirtualQuery((void *)address, &area, sizeof area);
    return area;
}

static uintptr_t end_of(const MEMORY_BASIC_INFORMATION *area)
{
    return (uintptr_t)area->BaseAddress + area->RegionSize;
}

void *os_reserve(size_t bytes, size_t alignment)
{
    static uintptr_t next = MIDDLE_START;
    if (bytes > MIDDLE_END || alignment > MIDDLE_END)
        return NULL;
    const size_t step = alignment > os_dual_granularity() ? alignment : os_dual_granularity();
    void *found = NULL;
    os_lock(&lock);
    /* The program, or a second copy of Ferry, may have taken some of the middle. */
    uintptr_t start = round_up(next < MIDDLE_END - MIDDLE_START ? next : MIDDLE_START, step);
    for (size_t skip = (size_t)1 << 30; !found && start + bytes <= MIDDLE_END; skip *= 2) {
        found = VirtualAlloc((void *)start, bytes, MEM_RESERVE, PAGE_NOACCESS);
        if (found)
            next = start + bytes;
        start = round_up(start + skip, step);
    }
    os_unlock(&lock);
    return found;
}

void *os_map(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

size_t os_address_limit(void)
{
    return SIZE_MAX;
}

/* Dual mappings may have split a reservation into several. */
void os_unmap(void *pages, size_t bytes)
{
    os_lock(&lock);
    for (uintptr_t at = (uintptr_t)pages; at < (uintptr_t)pages + bytes;) {
        const MEMORY_BASIC_INFORMATION area = area_at(at);
        if (area.Type == MEM_MAPPED)
            UnmapViewOfFile((void *)at);
        else if (area.State != MEM_FREE)
            VirtualFree((void *)at, 0, MEM_RELEASE);
        at = end_of(&area);
    }
    os_unlock(&lock);
}

/* A reservation can only be released whole, so what it had outside the range is reserved anew. Needs the lock. */
static void release_range(uintptr_t start, uintptr_t end)
{
    for (uintptr_t at = start; at < end;) {
        const MEMORY_BASIC_INFORMATION area = area_at(at);
        if (area.State != MEM_RESERVE || !VirtualFree(area.AllocationBase, 0, MEM_RELEASE))
            return;
        reserve_between((uintptr_t)area.AllocationBase, start);
        at = end_of(&area);
        reserve_between(end, at);
    }
}

static bool map_over(HANDLE section, char *reserved, size_t bytes)
{
    const uintptr_t start = (uintptr_t)reserved;
    const uintptr_t end = round_up(start + bytes, os_dual_granularity());
    os_lock(&lock);
    release_range(start, end);
    const bool is_mapped = MapViewOfFileEx(section, FILE_MAP_WRITE, 0, 0, bytes, reserved) != NULL;
    if (!is_mapped)
        reserve_between(start, end);
    os_unlock(&lock);
    return is_mapped;
}

char *os_dual_map(char *reserved, size_t bytes)
{
    HANDLE section =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, (DWORD)(bytes >> 32), (DWORD)bytes, NULL);
    if (!section)
        return NULL;
    char *second_view = MapViewOfFile(section, FILE_MAP_WRITE, 0, 0, bytes);
    if (second_view && !map_over(section, reserved, bytes)) {
        UnmapViewOfFile(second_view);
        second_view = NULL;
    }
    CloseHandle(section);
    return second_view;
}

void os_unmap_to_reserve(char *pages, size_t bytes)
{
    os_lock(&lock);
    UnmapViewOfFile(pages);
    reserve_between((uintptr_t)pages, round_up((uintptr_t)pages + bytes, os_dual_granularity()));
    os_unlock(&lock);
}

bool os_protect(char *pages, size_t bytes, page_access access)
{
    static const DWORD flags[] = {PAGE_NOACCESS, PAGE_READONLY, PAGE_READWRITE};
    DWORD earlier;
    return VirtualProtect(pages, bytes, flags[access], &earlier);
}

/* The pages are new and nobody else has them yet, so writing their zeros again changes nothing. */
void os_populate(void *pages, size_t bytes)
{
    const size_t page = os_page_bytes();
    for (size_t offset = 0; offset < bytes; offset += page)
        ((volatile char *)pages)[offset] = 0;
}

/* A section's pages go with its last view, and not before. */
void os_discard(void *pages, size_t bytes)
{
    (void)pages;
    (void)bytes;
}

/* Protection lives in the page tables, and is not counted. */
size_t os_mapping_limit(void)
{
    return SIZE_MAX / 2;
}
