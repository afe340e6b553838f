/* For systems on which Ferry does not know where a device is. */
#include "os/numa.h"

int os_node_of_pci_device(const char *address)
{
    (void)address;
    return OS_NO_NODE;
}

void os_keep_thread_on_node(os_thread *thread, int node, unsigned threads)
{
    (void)thread, (void)node, (void)threads;
}

bool os_prefer_node(int node)
{
    (void)node;
    return false;
}

void os_stop_preferring_node(void)
{
}

void os_place_on_node(void *pages, size_t bytes, int node)
{
    (void)pages, (void)bytes, (void)node;
}
