/* Asks hwloc where each device sits. Without hwloc, location.c reads sysfs. */
#include "location.h"

#ifdef HAVE_HWLOC

#include <hwloc.h>

static void list_bridges(const struct hwloc_obj *object, location *found)
{
    if (object->type != HWLOC_OBJ_BRIDGE)
        return;
    list_bridges(object->parent, found);
    if (found->bridge_count == MAX_BRIDGES)
        return;
    const struct hwloc_bridge_attr_s *bridge = &object->attr->bridge;
    char *name = found->bridges[found->bridge_count++].text;
    if (bridge->upstream_type == HWLOC_OBJ_BRIDGE_HOST)
        snprintf(name, sizeof(short_text), "pci%04x:%02x", bridge->downstream.pci.domain,
                 bridge->downstream.pci.secondary_bus);
    else
        snprintf(name, sizeof(short_text), "%04x:%02x:%02x.%x", bridge->upstream.pci.domain, bridge->upstream.pci.bus,
                 bridge->upstream.pci.dev, bridge->upstream.pci.func);
}

static void describe(hwloc_topology_t machine, hwloc_obj_t card, location *found)
{
    found->source = "hwloc";
    found->link_rate = card->attr->pcidev.linkspeed;
    hwloc_const_nodeset_t nodes = hwloc_get_non_io_ancestor_obj(machine, card)->nodeset;
    if (hwloc_bitmap_weight(nodes) == 1)
        found->numa_node = hwloc_bitmap_first(nodes);
    list_bridges(card->parent, found);
}

void locations_ask_hwloc(const ferry_device_info *const *devices, size_t count, location *locations)
{
    hwloc_topology_t machine;
    if (hwloc_topology_init(&machine) != 0)
        return;
    /* Not its other I/O objects, for which hwloc would start drivers and open displays. */
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_BRIDGE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_type_filter(machine, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    const bool loaded = hwloc_topology_load(machine) == 0;
    for (size_t i = 0; loaded && i < count; i++) {
        hwloc_obj_t card = hwloc_get_pcidev_by_busidstring(machine, devices[i]->pci_address);
        if (card)
            describe(machine, card, &locations[i]);
    }
    hwloc_topology_destroy(machine);
}

#endif
