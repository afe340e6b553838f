/* The drivers as a program meets them: together, through the loader and Ferry, and running a kernel. */
#include "diagnosis.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64
};

typedef struct {
    subprocess_result result;
    size_t platform_count, device_count, chosen;
    os_words platforms[MAX_DRIVERS], devices[MOST_DEVICES];
} device_listing;

static void on_device_report(const char *key, const char *value, void *context)
{
    device_listing *seen = context;
    if (strcmp(key, "platform") == 0 && seen->platform_count < MAX_DRIVERS)
        seen->platforms[seen->platform_count++] = format_text("%s", value);
    else if (strcmp(key, "device") == 0 && seen->device_count < MOST_DEVICES)
        seen->devices[seen->device_count++] = format_text("%s", value);
    else if (strcmp(key, "chosen") == 0)
        seen->chosen = strtoul(value, NULL, 10);
}

static void list_through_loader(const diagnosis *run, const char *const *setting, device_listing *seen)
{
    *seen = (device_listing){.chosen = SIZE_MAX};
    seen->result = run_probe(run, "devices", "",
                             (subprocess){.settings = setting, .on_report = on_device_report, .context = seen});
    /* The library's messages end by sending the user here. */
    char *last_line = strrchr(seen->result.message.text, '\n');
    if (last_line && strstr(last_line, "'ferry doctor'"))
        *last_line = '\0';
}

static bool shows_platform(const device_listing *seen, const char *platform)
{
    for (size_t i = 0; i < seen->platform_count; i++) {
        if (strcmp(seen->platforms[i].text, platform) == 0)
            return true;
    }
    return false;
}

bool variable_makes_visible(const diagnosis *run, const char *library, const char *platform)
{
    device_listing seen;
    list_through_loader(run, (const char *[]){"OCL_ICD_FILENAMES", library}, &seen);
    return shows_platform(&seen, platform);
}

/* Ferry's messages about a variable name it. Returns whether this is one. */
static bool report_variable_error(diagnosis *run, const subprocess_result *result)
{
    const char *name = strstr(result->message.text, "FERRY_");
    if (result->end != SUBPROCESS_FAILED || !name)
        return false;
    const os_words variable = format_text("%.*s", (int)strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"), name);
    if (!getenv(variable.text))
        return false;
    report_broken(run, LAYER_FERRY, result->message.text, unset_command(variable.text).text);
    return true;
}

static os_words remedy_for_left_out(const diagnosis *run, const working_platform *made)
{
    if (made->by_variable)
        return format_text("echo %s | %stee %s\nNot every loader reads OCL_ICD_FILENAMES.",
                           quoted(made->library.text).text, as_root(),
                           quoted(rooted(run, "/etc/OpenCL/vendors/added.icd").text).text);
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (folder && os_path_kind_of(folder) == OS_PATH_FOLDER && folder[strlen(folder) - 1] != '/')
        return format_text("export OCL_ICD_VENDORS=%s/\nCUDA's loader needs the final slash.", quoted(folder).text);
    return format_text("OCL_ICD_DEBUG=7 OCL_ICD_ENABLE_TRACE=1 ferry devices\nThat prints the loader's reason.");
}

static void check_platforms(diagnosis *run, const device_listing *seen)
{
    for (size_t i = 0; i < run->platform_count; i++) {
        const working_platform *made = &run->platforms[i];
        if (shows_platform(seen, made->platform.text))
            continue;
        report_broken(run, LAYER_LOADER,
                      format_text("%s works alone, but the loader leaves it out", made->library.text).text,
                      remedy_for_left_out(run, made).text);
    }
}

static void run_kernels(diagnosis *run, const device_listing *seen)
{
    for (size_t i = 0; i < seen->device_count; i++) {
        const subprocess_result result = run_probe(run, "kernel", format_text("%zu", i).text, (subprocess){0});
        if (report_variable_error(run, &result))
            return;
        if (result.end == SUBPROCESS_DONE)
            report_ok(LAYER_DEVICE, format_text("%zu: %s runs a kernel%s", i, seen->devices[i].text,
                                                i == seen->chosen ? ", and is the default" : "")
                                        .text);
        else
            report_broken(run, LAYER_DEVICE,
                          format_text("%zu: %s %s%s", i, seen->devices[i].text,
                                      result.end == SUBPROCESS_FAILED ? "failed: " : "", result.message.text)
                              .text,
                          format_text("update its driver. If that does not help, report the output of: ferry selftest "
                                      "--device %zu",
                                      i)
                              .text);
    }
}

void examine_devices(diagnosis *run)
{
    if (!run->has_loader || run->driver_dies) {
        report_note(LAYER_DEVICE, run->has_loader
                                      ? "none was tried: the loader starts every driver, so one that crashes "
                                        "or hangs stops them all"
                                      : "none was tried, because there is no loader");
        return;
    }
    device_listing seen;
    list_through_loader(run, NULL, &seen);
    const subprocess_result *result = &seen.result;
    if (result->end == SUBPROCESS_DIED) {
        report_broken(run, LAYER_DRIVER, format_text("the drivers %s", result->message.text).text,
                      os_has_registry
                          ? "update or reinstall your GPU's display driver"
                          : "export OCL_ICD_VENDORS=FOLDER, where that folder holds only the .icd file that you need");
        return;
    }
    check_platforms(run, &seen);
    if (result->end == SUBPROCESS_FAILED && seen.device_count > 0)
        report_broken(run, LAYER_FERRY, result->message.text, unset_command("FERRY_DEVICE").text);
    else if (result->status != FERRY_ERR_NO_DEVICE && report_variable_error(run, result))
        return;

    if (seen.device_count > 0)
        run_kernels(run, &seen);
    else if (run->problems > 0)
        report_note(LAYER_DEVICE, "there is none");
    else if (run->platform_count > 0)
        report_broken(run, LAYER_DRIVER, result->message.text, "update or reinstall the driver that offers the device");
    else
        report_broken(run, LAYER_DRIVER, "no driver offers a device", install_command(run, &cpu_package).text);
}
