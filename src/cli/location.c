#include "location.h"

#include "system.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The number that a sysfs attribute starts with, or 0. */
static double read_number(const char *folder, const char *attribute)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, attribute);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    char line[64];
    const double number = fgets(line, sizeof line, file) ? strtod(line, NULL) : 0;
    fclose(file);
    return number > 0 && number < 1e6 ? number : 0;
}

/* The share of a lane's bits that carry data, by the encoding of its PCIe generation. */
static double payload_share(double gigatransfers)
{
    if (gigatransfers < 8)
        return 8.0 / 10;
    return gigatransfers < 64 ? 128.0 / 130 : 242.0 / 256;
}

/* A device's folder lies inside those of its bridges: /sys/devices/pci0000:3a/0000:3a:00.0/0000:3b:00.0. */
static void list_bridges(const char *folder, location *found)
{
    for (const char *end; (end = strchr(folder, '/')) != NULL && found->bridge_count < MAX_BRIDGES; folder = end + 1) {
        const int length = (int)(end - folder);
        const bool is_host_bridge = strncmp(folder, "pci", 3) == 0 && memchr(folder, ':', (size_t)length);
        if (is_host_bridge || found->bridge_count > 0)
            snprintf(found->bridges[found->bridge_count++].text, sizeof(short_text), "%.*s", length, folder);
    }
}

static void ask_sysfs(const char *address, location *found)
{
    const char *root = getenv("FERRY_SYSFS");
    char link[PATH_MAX];
    snprintf(link, sizeof link, "%s/bus/pci/devices/%s", root && *root ? root : "/sys", address);
    char *folder = system_resolve(link);
    if (!folder)
        return;
    const double gigatransfers = read_number(folder, "current_link_speed");
    found->source = "sysfs";
    found->link_rate = gigatransfers * payload_share(gigatransfers) * read_number(folder, "current_link_width") / 8;
    list_bridges(folder, found);
    free(folder);
}

void locations_find(const ferry_device_info *const *devices, size_t count, location *locations)
{
    for (size_t i = 0; i < count; i++)
        locations[i] = (location){.numa_node = devices[i]->numa_node};
#ifdef HAVE_HWLOC
    locations_ask_hwloc(devices, count, locations);
#endif
    for (size_t i = 0; i < count; i++) {
        if (!locations[i].source && *devices[i]->pci_address)
            ask_sysfs(devices[i]->pci_address, &locations[i]);
    }
}

const char *location_common_bridge(const location *a, const location *b)
{
    size_t shared = 0;
    while (shared < a->bridge_count && shared < b->bridge_count &&
           strcmp(a->bridges[shared].text, b->bridges[shared].text) == 0)
        shared++;
    return shared > 0 ? a->bridges[shared - 1].text : NULL;
}
