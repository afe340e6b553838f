/* The drivers as a program meets them: together, through the loader and Ferry, and running a kernel. */
#include "visit.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DEVICES = 64
};

typedef struct {
    errand_result result;
    size_t platform_count, device_count, chosen;
    os_words platforms[MOST_DRIVERS], devices[MOST_DEVICES];
} census;

static void hear_census(const char *key, const char *value, void *listener)
{
    census *seen = listener;
    if (strcmp(key, "platform") == 0 && seen->platform_count < MOST_DRIVERS)
        seen->platforms[seen->platform_count++] = words_from("%s", value);
    else if (strcmp(key, "device") == 0 && seen->device_count < MOST_DEVICES)
        seen->devices[seen->device_count++] = words_from("%s", value);
    else if (strcmp(key, "chosen") == 0)
        seen->chosen = strtoul(value, NULL, 10);
}

static void take_census(const visit *run, const char *const *setting, census *seen)
{
    *seen = (census){.chosen = SIZE_MAX};
    seen->result = run_probe(run, "devices", "", (errand){.settings = setting, .hear = hear_census, .listener = seen});
    /* The library's messages end by sending the user here. */
    char *last_line = strrchr(seen->result.account.words, '\n');
    if (last_line && strstr(last_line, "'ferry doctor'"))
        *last_line = '\0';
}

static bool shows_platform(const census *seen, const char *platform)
{
    for (size_t i = 0; i < seen->platform_count; i++) {
        if (strcmp(seen->platforms[i].words, platform) == 0)
            return true;
    }
    return false;
}

bool variable_brings_in(const visit *run, const char *library, const char *platform)
{
    census seen;
    take_census(run, (const char *[]){"OCL_ICD_FILENAMES", library}, &seen);
    return shows_platform(&seen, platform);
}

/* Ferry's messages about a variable name it. Returns whether this is one. */
static bool blame_variable(visit *run, const errand_result *result)
{
    const char *name = strstr(result->account.words, "FERRY_");
    if (result->end != ERRAND_FAILED || !name)
        return false;
    const os_words variable = words_from("%.*s", (int)strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_"), name);
    if (!getenv(variable.words))
        return false;
    say_broken(run, LAYER_FERRY, result->account.words, unset_command(variable.words).words);
    return true;
}

static os_words remedy_for_left_out(const visit *run, const offer *made)
{
    if (made->by_variable)
        return words_from("echo %s | %stee %s\nNot every loader reads OCL_ICD_FILENAMES.",
                          quoted(made->library.words).words, as_root(),
                          quoted(rooted(run, "/etc/OpenCL/vendors/added.icd").words).words);
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (folder && os_path_kind_of(folder) == OS_PATH_FOLDER && folder[strlen(folder) - 1] != '/')
        return words_from("export OCL_ICD_VENDORS=%s/\nCUDA's loader needs the final slash.", quoted(folder).words);
    return words_from("OCL_ICD_DEBUG=7 OCL_ICD_ENABLE_TRACE=1 ferry devices\nThat prints the loader's reason.");
}

static void check_offers(visit *run, const census *seen)
{
    for (size_t i = 0; i < run->offer_count; i++) {
        const offer *made = &run->offers[i];
        if (shows_platform(seen, made->platform.words))
            continue;
        say_broken(run, LAYER_LOADER,
                   words_from("%s works alone, but the loader leaves it out", made->library.words).words,
                   remedy_for_left_out(run, made).words);
    }
}

static void run_kernels(visit *run, const census *seen)
{
    for (size_t i = 0; i < seen->device_count; i++) {
        const errand_result result = run_probe(run, "kernel", words_from("%zu", i).words, (errand){0});
        if (blame_variable(run, &result))
            return;
        if (result.end == ERRAND_DONE)
            say_ok(LAYER_DEVICE, words_from("%zu: %s runs a kernel%s", i, seen->devices[i].words,
                                            i == seen->chosen ? ", and is the default" : "")
                                     .words);
        else
            say_broken(run, LAYER_DEVICE,
                       words_from("%zu: %s %s%s", i, seen->devices[i].words,
                                  result.end == ERRAND_FAILED ? "failed: " : "", result.account.words)
                           .words,
                       words_from("update its driver. If that does not help, report the output of: ferry selftest "
                                  "--device %zu",
                                  i)
                           .words);
    }
}

void examine_devices(visit *run)
{
    if (!run->has_loader || run->driver_dies) {
        say_note(LAYER_DEVICE, run->has_loader ? "none was tried: the loader starts every driver, so one that crashes "
                                                 "or hangs stops them all"
                                               : "none was tried, for want of a loader");
        return;
    }
    census seen;
    take_census(run, NULL, &seen);
    const errand_result *result = &seen.result;
    if (result->end == ERRAND_DIED) {
        say_broken(run, LAYER_DRIVER, words_from("the drivers %s", result->account.words).words,
                   os_has_registry
                       ? "update or reinstall your GPU's display driver"
                       : "export OCL_ICD_VENDORS=FOLDER, where that folder holds only the .icd file that you need");
        return;
    }
    check_offers(run, &seen);
    if (result->end == ERRAND_FAILED && seen.device_count > 0)
        say_broken(run, LAYER_FERRY, result->account.words, unset_command("FERRY_DEVICE").words);
    else if (result->status != FERRY_ERR_NO_DEVICE && blame_variable(run, result))
        return;

    if (seen.device_count > 0)
        run_kernels(run, &seen);
    else if (run->problems > 0)
        say_note(LAYER_DEVICE, "there is none");
    else if (run->offer_count > 0)
        say_broken(run, LAYER_DRIVER, result->account.words, "update or reinstall the driver that offers the device");
    else
        say_broken(run, LAYER_DRIVER, "no driver offers a device", install_command(run, &cpu_package).words);
}
