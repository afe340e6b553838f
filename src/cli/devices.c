/* ferry devices */
#include "command.h"
#include "quote.h"

static void print_for_people(const ferry_device_info *device)
{
    printf("%zu: %s (%s)\n", device->index, device->name, ferry_device_kind_name(device->kind));
    printf("   vendor   %s%s%s\n", device->vendor, *device->pci_address ? ", at PCI " : "", device->pci_address);
    printf("   driver   %s %s, %s\n", device->platform, device->driver_version, device->opencl_version);
    printf("   compute  %u units at %u MHz%s%s%s\n", device->compute_units, device->clock_mhz,
           device->has_f64 ? ", double" : "", device->has_f16 ? ", half" : "", device->has_images ? ", images" : "");
    printf("   memory   %s%s, at most %s in one allocation\n", byte_count(device->memory_bytes).text,
           device->shares_host_memory ? " shared with the host" : "", byte_count(device->largest_allocation).text);
    printf("   blocks   up to %zu threads and %s of local memory\n", device->max_block_threads,
           byte_count(device->local_memory_bytes).text);
}

static void print_string(const char *key, const char *value)
{
    printf(",\n    \"%s\": ", key);
    print_json_string(value);
}

static void print_number(const char *key, size_t value)
{
    printf(",\n    \"%s\": %zu", key, value);
}

static void print_bool(const char *key, bool value)
{
    printf(",\n    \"%s\": %s", key, value ? "true" : "false");
}

/* The keys are the members of ferry_device_info. */
static void print_json(const ferry_device_info *device)
{
    static const char *const warp_ops[] = {
        [FERRY_WARP_NONE] = "none", [FERRY_WARP_SUB_GROUPS] = "sub-groups", [FERRY_WARP_PTX] = "ptx"};

    printf("\n  {\n    \"index\": %zu", device->index);
    print_string("kind", ferry_device_kind_name(device->kind));
    print_string("name", device->name);
    print_string("vendor", device->vendor);
    print_string("platform", device->platform);
    print_string("driver_version", device->driver_version);
    print_string("opencl_version", device->opencl_version);
    print_string("extensions", device->extensions);
    print_string("pci_address", device->pci_address);
    print_number("compute_units", device->compute_units);
    print_number("clock_mhz", device->clock_mhz);
    print_number("memory_bytes", device->memory_bytes);
    print_number("largest_allocation", device->largest_allocation);
    print_number("local_memory_bytes", device->local_memory_bytes);
    print_number("constant_memory_bytes", device->constant_memory_bytes);
    print_number("cache_bytes", device->cache_bytes);
    print_number("max_block_threads", device->max_block_threads);
    printf(",\n    \"max_block\": [%zu, %zu, %zu]", device->max_block[0], device->max_block[1], device->max_block[2]);
    print_number("float_vector_width", device->float_vector_width);
    print_number("warp_size", device->warp_size);
    print_string("warp_ops", warp_ops[device->warp_ops]);
    print_number("ptx_architecture", device->ptx_architecture);
    print_bool("has_f64", device->has_f64);
    print_bool("has_f16", device->has_f16);
    print_bool("has_images", device->has_images);
    printf(",\n    \"max_image_side\": [%zu, %zu, %zu]", device->max_image_side[0], device->max_image_side[1],
           device->max_image_side[2]);
    print_bool("shares_host_memory", device->shares_host_memory);
    print_bool("uses_host_memory_in_place", device->uses_host_memory_in_place);
    print_bool("has_forward_progress", device->has_forward_progress);
    print_number("first_compute_unit", device->first_compute_unit);
    printf(",\n    \"numa_node\": %d", device->numa_node);
    fputs("\n  }", stdout);
}

static ferry_status list_devices(int argc, char **argv)
{
    bool json = false;
    const command_option options[] = {{"json", .flag = &json}};
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();

    size_t count = 0;
    const ferry_device_info *const *devices = ferry_list_devices(&count);
    fputs(json ? "[" : "", stdout);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            putchar(json ? ',' : '\n');
        (json ? print_json : print_for_people)(devices[i]);
    }
    fputs(json ? "\n]\n" : "", stdout);
    return devices ? FERRY_OK : ferry_last_status();
}

const command devices_command = {
    .name = "devices",
    .summary = "list the OpenCL devices, best first",
    .synopsis = "[--json]",
    .help = "Lists the devices of every OpenCL platform, best first. A device's number selects it,\n"
            "in --device and in FERRY_DEVICE. With no device, it says what to install and exits with 1.\n"
            "\n"
            "  --json   print an array of objects, with all that Ferry knows of each device\n",
    .run = list_devices,
};
