/* A two-level table with a byte for each page: 0, or 1 more than the number of its device. Ferry's own look-up would
 * take a lock for a host pointer. Directories are never freed, which is what lets this one go without. */
#include "managed_pages.h"

#include "base/numbers.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    PAGE_BITS = 12,
    DIRECTORY_BITS = 16, /* small, since an allocation with margins has one to itself */
    ADDRESS_BITS = 48
};

typedef struct {
    atomic_uchar marks[1 << DIRECTORY_BITS];
} directory;

static _Atomic(directory *) directories[1 << (ADDRESS_BITS - DIRECTORY_BITS - PAGE_BITS)];
static atomic_bool were_added;

static size_t page_of(const void *start, size_t offset)
{
    return ((uintptr_t)start + offset) >> PAGE_BITS;
}

static atomic_uchar *find_mark(size_t page)
{
    directory *found = page >> DIRECTORY_BITS < COUNT_OF(directories) ? directories[page >> DIRECTORY_BITS] : NULL;
    return found ? &found->marks[page % COUNT_OF(found->marks)] : NULL;
}

static void set_marks(const void *start, size_t bytes, unsigned char value)
{
    for (size_t page = page_of(start, 0); page <= page_of(start, bytes - 1); page++) {
        atomic_uchar *mark = find_mark(page);
        if (mark)
            atomic_store_explicit(mark, value, memory_order_relaxed);
    }
}

bool managed_pages_add(const void *start, size_t bytes, int ordinal)
{
    const size_t end = smaller((page_of(start, bytes - 1) >> DIRECTORY_BITS) + 1, COUNT_OF(directories));
    for (size_t i = page_of(start, 0) >> DIRECTORY_BITS; i < end; i++) {
        if (directories[i])
            continue;
        directory *none = NULL;
        directory *made = calloc(1, sizeof *made);
        if (!made)
            return false;
        if (!atomic_compare_exchange_strong(&directories[i], &none, made))
            free(made);
    }
    set_marks(start, bytes, (unsigned char)(ordinal + 1));
    were_added = true;
    return true;
}

void managed_pages_remove(const void *start, size_t bytes)
{
    if (were_added)
        set_marks(start, bytes, 0);
}

void managed_pages_remove_device(int ordinal)
{
    for (size_t i = 0; were_added && i < COUNT_OF(directories); i++) {
        directory *each = directories[i];
        for (size_t page = 0; each && page < COUNT_OF(each->marks); page++)
            if (each->marks[page] == ordinal + 1)
                each->marks[page] = 0;
    }
}

bool managed_pages_were_added(void)
{
    return were_added;
}

/* Unlike ferry_bring_to_host, a page fault never waits for a command that is itself waiting for this thread. */
void managed_pages_fault_in(const void *buffer, size_t bytes, ferry_host_use use)
{
    for (size_t offset = 0; were_added && offset < bytes;) {
        const size_t page = page_of(buffer, offset);
        const atomic_uchar *mark = find_mark(page);
        if (!mark || *mark == 0)
            return;
        volatile atomic_uchar *byte = (volatile atomic_uchar *)buffer + offset;
        unsigned char value = *byte;
        /* A write that changes nothing. Clang would turn an addition of 0 into a read. */
        if (use == FERRY_HOST_WRITES)
            (void)atomic_compare_exchange_strong(byte, &value, value);
        offset = ((page + 1) << PAGE_BITS) - (uintptr_t)buffer;
    }
}
