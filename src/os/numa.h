/* Keeping threads and memory near a device. Each call does nothing where the system does not allow it. */
#ifndef FERRY_OS_NUMA_H
#define FERRY_OS_NUMA_H

#include "os/thread.h"

#include <stddef.h>

enum {
    OS_NO_NODE = -1
};

/* The NUMA node of a PCI address such as "0000:3b:00.0", or OS_NO_NODE. */
int os_node_of_pci_device(const char *address);

/* Binds the thread to those processors of the node that the caller may use. It does nothing if they are fewer than
 * `threads`, since crowding them would cost more than remote memory does. */
void os_keep_thread_on_node(os_thread *thread, int node, unsigned threads);

/* Until os_stop_preferring_node, pages that this thread brings in come from the node while it has any.
 * Returns false, having done nothing, if the program has a memory policy of its own. */
bool os_prefer_node(int node);
void os_stop_preferring_node(void);

/* The same for pages from os_map that have not been accessed yet, whichever thread accesses them first. */
void os_place_on_node(void *pages, size_t bytes, int node);

#endif
