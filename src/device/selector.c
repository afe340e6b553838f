#include "device/selector.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "driver/discovery.h"
#include "os/process.h"

#include <string.h>

/* One of a selector's alternatives: the device at `position` among those that match `word`. */
typedef struct {
    const char *word;
    size_t length; /* 0 matches every device */
    size_t position;
    bool has_position;
} choice;

static bool read_position(const char *start, const char *end, size_t *position)
{
    return text_read_size(&start, position) && start == end;
}

static bool parse_choice(const char *start, const char *end, choice *parsed)
{
    while (start < end && *start == ' ')
        start++;
    while (end > start && end[-1] == ' ')
        end--;
    *parsed = (choice){.word = start, .has_position = true};
    if (read_position(start, end, &parsed->position))
        return true;

    const char *colon = memchr(start, ':', (size_t)(end - start));
    parsed->length = (size_t)((colon ? colon : end) - start);
    parsed->position = 0;
    parsed->has_position = colon != NULL;
    return parsed->length > 0 && (!colon || read_position(colon + 1, end, &parsed->position));
}

static bool is_word(const choice *wanted, const char *word)
{
    return strlen(word) == wanted->length && text_contains_ignoring_case(word, wanted->word, wanted->length);
}

static bool matches(const choice *wanted, const ferry_device_info *device)
{
    if (is_word(wanted, "gpu"))
        return device->kind == FERRY_DISCRETE_GPU || device->kind == FERRY_INTEGRATED_GPU;
    if (is_word(wanted, "cpu"))
        return device->kind == FERRY_CPU;
    if (is_word(wanted, "accelerator"))
        return device->kind == FERRY_ACCELERATOR;
    if (is_word(wanted, "simulator"))
        return device->kind == FERRY_SIMULATOR;

    /* The version is where pocl calls itself that, and where AMD's cards say "AMD". */
    const char *const names[] = {device->name, device->vendor, device->platform, device->opencl_version};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_contains_ignoring_case(names[i], wanted->word, wanted->length))
            return true;
    }
    return false;
}

static bool find(choice wanted, const ferry_device_info *const *devices, size_t count, selection *found)
{
    for (size_t i = 0, position = 0; i < count; i++) {
        if (matches(&wanted, devices[i]) && (!wanted.has_position || position++ == wanted.position))
            found->indices[found->count++] = i;
    }
    return found->count > 0;
}

static ferry_status refuse_absent(const char *selector, const ferry_device_info *const *devices, size_t count)
{
    text present = {0};
    for (size_t i = 0; i < count; i++)
        text_format(&present, "\n  %zu: %s (%s, %s)", i, devices[i]->name, ferry_device_kind_name(devices[i]->kind),
                    devices[i]->platform);
    const ferry_status status =
        error_set(FERRY_ERR_NO_DEVICE, "no device matches '%s'. Choose one of these:%s\n" DOCTOR_ADVICE, selector,
                  text_view(&present));
    text_free(&present);
    return status;
}

ferry_status selector_match(const char *selector, const ferry_device_info *const *devices, size_t count,
                            selection *chosen)
{
    *chosen = (selection){0};
    if (!*selector) {
        for (size_t i = 0; i < count && devices[i]->kind == devices[0]->kind; i++)
            chosen->indices[chosen->count++] = i;
        return FERRY_OK;
    }

    /* All of it is read even after a match, so that a typing mistake shows on every machine. */
    bool found = false;
    for (const char *start = selector;; start++) {
        const char *end = start + strcspn(start, ",");
        choice wanted;
        if (!parse_choice(start, end, &wanted))
            return error_set(FERRY_ERR_INVALID,
                             "'%s' is not a device selector. Write one like gpu, cpu, 1, gpu:1, nvidia or gpu,cpu.",
                             selector);
        found = found || find(wanted, devices, count, chosen);
        if (!*end)
            return found ? FERRY_OK : refuse_absent(selector, devices, count);
        start = end;
    }
}

ferry_status selector_choose(const char *selector, const ferry_device_info *const *devices, size_t count,
                             size_t *chosen)
{
    selection matched;
    const ferry_status status = selector_match(selector, devices, count, &matched);
    *chosen = matched.indices[0];
    return status;
}

size_t ferry_match_devices_at(ferry_site site, const char *selector, const ferry_device_info **devices, size_t room)
{
    if (room > 0 && error_check_handle(site, devices, "the array for the devices") != FERRY_OK)
        return 0;
    size_t count = 0;
    const ferry_device_info *const *all = ferry_list_devices_at(site, &count);
    if (!all)
        return 0;

    const bool is_given = selector && *selector;
    const char *wanted = is_given ? selector : os_variable("FERRY_DEVICE");
    selection matched;
    if (selector_match(wanted ? wanted : "", all, count, &matched) != FERRY_OK) {
        if (!is_given)
            error_prefix("FERRY_DEVICE: ");
        error_locate(site);
        return 0;
    }
    for (size_t i = 0; i < smaller(matched.count, room); i++)
        devices[i] = all[matched.indices[i]];
    return matched.count;
}

const char *ferry_device_kind_name(ferry_device_kind kind)
{
    static const char *const names[] = {"discrete GPU", "integrated GPU", "accelerator", "CPU", "simulator"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "an unknown kind";
}
