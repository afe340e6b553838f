#include "os/numa.h"

#include "os/files.h"
#include "os/process.h"

#include <limits.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_NODES = 1024,
    WORD_BITS = CHAR_BIT * sizeof(unsigned long)
};

typedef struct {
    unsigned long words[MAX_NODES / WORD_BITS];
} node_mask;

/* For free(), or NULL. */
static char *read_attribute(const char *folder, const char *item, const char *attribute)
{
    const char *root = os_variable("FERRY_SYSFS");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s/%s", root ? root : "/sys", folder, item, attribute);
    os_file_contents contents;
    return os_read_file(path, 65536, &contents) == 0 ? contents.bytes : NULL;
}

int os_node_of_pci_device(const char *address)
{
    char *words = *address ? read_attribute("bus/pci/devices/", address, "numa_node") : NULL;
    char *end = NULL;
    const long node = words ? strtol(words, &end, 10) : OS_NO_NODE;
    const bool is_known = end != words && node >= 0 && node < MAX_NODES;
    free(words);
    return is_known ? (int)node : OS_NO_NODE;
}

/* From a list such as "0-7,16-23". */
static void add_processors(cpu_set_t *set, const char *list)
{
    for (char *end = NULL; *list >= '0' && *list <= '9'; list = end + (*end == ',')) {
        unsigned long processor = strtoul(list, &end, 10);
        const unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : processor;
        for (; processor <= last && processor < CPU_SETSIZE; processor++)
            CPU_SET(processor, set);
    }
}

void os_keep_thread_on_node(os_thread *thread, int node, unsigned threads)
{
    char number[16];
    snprintf(number, sizeof number, "%d", node);
    char *list = node != OS_NO_NODE ? read_attribute("devices/system/node/node", number, "cpulist") : NULL;
    cpu_set_t near;
    cpu_set_t allowed;
    CPU_ZERO(&near);
    if (list && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        add_processors(&near, list);
        CPU_AND(&near, &near, &allowed);
        if ((unsigned)CPU_COUNT(&near) >= threads)
            pthread_setaffinity_np(thread->native, sizeof near, &near);
    }
    free(list);
}

/* The C library has no wrappers for these calls. A program that was started under numactl keeps its policy. */
static bool may_choose(int node, node_mask *mask)
{
    int policy = MPOL_DEFAULT;
    if (node == OS_NO_NODE || syscall(SYS_get_mempolicy, &policy, NULL, 0UL, NULL, 0UL) != 0 || policy != MPOL_DEFAULT)
        return false;
    *mask = (node_mask){0};
    mask->words[node / WORD_BITS] = 1UL << node % WORD_BITS;
    return true;
}

bool os_prefer_node(int node)
{
    node_mask mask;
    return may_choose(node, &mask) && syscall(SYS_set_mempolicy, MPOL_PREFERRED, mask.words, MAX_NODES + 1UL) == 0;
}

void os_stop_preferring_node(void)
{
    syscall(SYS_set_mempolicy, MPOL_DEFAULT, NULL, 0UL);
}

void os_place_on_node(void *pages, size_t bytes, int node)
{
    node_mask mask;
    if (may_choose(node, &mask))
        syscall(SYS_mbind, pages, bytes, (unsigned long)MPOL_PREFERRED, mask.words, MAX_NODES + 1UL, 0U);
}
