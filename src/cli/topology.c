/* ferry topology */
#include "command.h"
#include "copy_matrix.h"
#include "location.h"
#include "quote.h"

#include <stdlib.h>

typedef struct topology {
    const ferry_device_info *const *devices;
    size_t count;
    location *locations;
    copy_matrix copies; /* with no ends if nothing was measured */
} topology;

static short_text name_of_end(size_t end)
{
    short_text name;
    if (end < FIRST_DEVICE_END)
        snprintf(name.text, sizeof name.text, "%s", end == HOST_END ? "host" : "pinned");
    else
        snprintf(name.text, sizeof name.text, "%zu", end - FIRST_DEVICE_END);
    return name;
}

static void print_location(const topology *machine, size_t index)
{
    const ferry_device_info *device = machine->devices[index];
    const location *where = &machine->locations[index];
    printf("%zu: %s (%s)\n", index, device->name, ferry_device_kind_name(device->kind));
    if (!*device->pci_address) {
        puts("   no PCI address");
        return;
    }
    printf("   PCI %s", device->pci_address);
    if (where->link_rate > 0)
        printf(", link %.1f GB/s", where->link_rate);
    if (where->numa_node >= 0)
        printf(", NUMA node %d", where->numa_node);
    if (where->source)
        printf(" (from %s)\n", where->source);
    else
        puts(", which the system does not list");

    for (size_t other = 0; where->source && other < machine->count; other++) {
        const char *bridge = location_common_bridge(where, &machine->locations[other]);
        if (other != index && machine->locations[other].source)
            printf("   to %zu: %s%s\n", other, bridge ? "through bridge " : "no common bridge", bridge ? bridge : "");
    }
}

static void print_rate(const measurement *pair)
{
    printf("%15.1f", pair->rate);
}

static void print_route(const measurement *pair)
{
    printf("%15s", ferry_route_name(pair->route));
}

static void print_latency(const measurement *pair)
{
    printf("%15.1f", 1e6 * pair->latency);
}

static void print_matrix(const copy_matrix *copies, void (*print_cell)(const measurement *pair))
{
    printf("%-9s", "from \\ to");
    for (size_t to = 0; to < copies->ends; to++)
        printf("%15s", name_of_end(to).text);
    for (size_t from = 0; from < copies->ends; from++) {
        printf("\n%-9s", name_of_end(from).text);
        for (size_t to = 0; to < copies->ends; to++) {
            const measurement *pair = &copies->pairs[from * copies->ends + to];
            if (pair->route == FERRY_ROUTE_NONE)
                printf("%15s", "-");
            else
                print_cell(pair);
        }
    }
    putchar('\n');
}

static void print_for_people(const topology *machine)
{
    for (size_t i = 0; i < machine->count; i++)
        print_location(machine, i);
    if (machine->copies.ends == 0)
        return;
    printf("\nBandwidth in GB/s, for copies of %s\n", byte_count(machine->copies.pairs[FIRST_DEVICE_END].bytes).text);
    print_matrix(&machine->copies, print_rate);
    puts("\nThe routes of those copies");
    print_matrix(&machine->copies, print_route);
    puts("\nMicroseconds to copy 4 bytes and wait");
    print_matrix(&machine->copies, print_latency);
}

static void print_string_or_null(const char *before, const char *string)
{
    fputs(before, stdout);
    if (string && *string)
        print_json_string(string);
    else
        fputs("null", stdout);
}

static void print_number_or_null(const char *before, double number, bool is_known)
{
    if (is_known)
        printf("%s%.4g", before, number);
    else
        printf("%snull", before);
}

static void print_location_json(const topology *machine, size_t index)
{
    const location *where = &machine->locations[index];
    printf("%s\n    {\"index\": %zu", index > 0 ? "," : "", index);
    print_string_or_null(", \"name\": ", machine->devices[index]->name);
    print_string_or_null(", \"pci_address\": ", machine->devices[index]->pci_address);
    print_string_or_null(", \"source\": ", where->source);
    print_number_or_null(", \"link_gb_per_s\": ", where->link_rate, where->link_rate > 0);
    print_number_or_null(", \"numa_node\": ", where->numa_node, where->numa_node >= 0);
    fputs(", \"bridges\": [", stdout);
    for (size_t i = 0; i < where->bridge_count; i++)
        print_string_or_null(i > 0 ? ", " : "", where->bridges[i].text);
    fputs("], \"common_bridges\": [", stdout);
    for (size_t other = 0; other < machine->count; other++)
        print_string_or_null(other > 0 ? ", " : "", location_common_bridge(where, &machine->locations[other]));
    fputs("]}", stdout);
}

static void print_json(const topology *machine)
{
    fputs("{\n  \"devices\": [", stdout);
    for (size_t i = 0; i < machine->count; i++)
        print_location_json(machine, i);
    fputs("\n  ],\n  \"copies\": [", stdout);
    const size_t ends = machine->copies.ends;
    const char *separator = "";
    for (size_t i = 0; i < ends * ends; i++) {
        const measurement *pair = &machine->copies.pairs[i];
        if (pair->route == FERRY_ROUTE_NONE)
            continue;
        printf("%s\n    {\"from\": \"%s\", \"to\": \"%s\", \"bytes\": %zu, \"gb_per_s\": %.4g, \"route\": \"%s\", "
               "\"latency_us\": %.4g, \"latency_route\": \"%s\"}",
               separator, name_of_end(i / ends).text, name_of_end(i % ends).text, pair->bytes, pair->rate,
               ferry_route_name(pair->route), 1e6 * pair->latency, ferry_route_name(pair->latency_route));
        separator = ",";
    }
    puts("\n  ]\n}");
}

static ferry_status show_topology(int argc, char **argv)
{
    bool json = false;
    bool no_measure = false;
    bool shared_context = false;
    const command_option options[] = {
        {"json", .flag = &json},
        {"no-measure", .flag = &no_measure},
        {"shared-context", .flag = &shared_context},
    };
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();

    topology machine = {0};
    machine.devices = ferry_list_devices(&machine.count);
    if (!machine.devices)
        return ferry_last_status();
    machine.locations = calloc(machine.count, sizeof(location));
    if (!machine.locations)
        return memory_failure();
    const ferry_status status =
        no_measure ? FERRY_OK : copy_matrix_measure(machine.count, shared_context, &machine.copies);
    if (status == FERRY_OK) {
        /* After the copies, since an idle card slows its link. */
        locations_find(machine.devices, machine.count, machine.locations);
        (json ? print_json : print_for_people)(&machine);
    }
    free(machine.copies.pairs);
    free(machine.locations);
    return status;
}

const command topology_command = {
    .name = "topology",
    .summary = "show where each device sits, and measure the copies between them",
    .synopsis = "[--json] [--no-measure] [--shared-context]",
    .help = "Shows each device's PCI address, link speed and NUMA node, and the nearest bridge that it shares with\n"
            "each other. Then measures copies between ordinary memory, pinned memory and every device.\n"
            "\n"
            "  --json             print one object, with the arrays 'devices' and 'copies'\n"
            "  --no-measure       open no device and copy nothing\n"
            "  --shared-context   open the devices of each platform in one context, to see whether that is faster\n",
    .run = show_topology,
};
