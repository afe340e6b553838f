/* The drivers that Windows' registry lists. Those that come with a display driver are found by the loader alone. */
#include "visit.h"

#include <string.h>

static void examine_entry(const char *library, void *context)
{
    visit *run = context;
    const errand_result result = run_probe(run, "driver", library, (errand){0});
    if (result.end == ERRAND_DONE) {
        say_ok(LAYER_DRIVER, words_from("%s, which the registry names, starts", library).words);
        return;
    }
    run->driver_dies |= result.end == ERRAND_DIED;
    const bool is_unloadable = result.end == ERRAND_FAILED && result.status == FERRY_ERR_IO;
    /* No quoting keeps these from meaning something to cmd.exe. */
    const bool is_plain = !strpbrk(library, "\"%!\r\n") && *library && library[strlen(library) - 1] != '\\';
    const os_words removal = is_plain ? words_from("reg delete HKLM\\" OS_DRIVERS_KEY " /v \"%s\"", library)
                                      : words_from("remove its value from HKLM\\" OS_DRIVERS_KEY " with regedit");
    say_broken(run, LAYER_DRIVER,
               words_from("%s, which the registry names, %s%s", library, is_unloadable ? "cannot be loaded: " : "",
                          result.account.words)
                   .words,
               words_from("reinstall that driver\nor, as an administrator: %s", removal.words).words);
}

void examine_registry(visit *run)
{
    os_list_registered_drivers(examine_entry, run);
}
