/* The drivers that Windows' registry lists. Those that come with a display driver are found by the loader alone. */
#include "diagnosis.h"

#include <string.h>

static void examine_entry(const char *library, void *context)
{
    diagnosis *run = context;
    const subprocess_result result = run_probe(run, "driver", library, (subprocess){0});
    if (result.end == SUBPROCESS_DONE) {
        report_ok(LAYER_DRIVER, format_text("%s, which the registry names, starts", library).text);
        return;
    }
    run->driver_dies |= result.end == SUBPROCESS_DIED;
    const bool is_unloadable = result.end == SUBPROCESS_FAILED && result.status == FERRY_ERR_IO;
    /* No quoting keeps these from meaning something to cmd.exe. */
    const bool is_plain = !strpbrk(library, "\"%!\r\n") && *library && library[strlen(library) - 1] != '\\';
    const os_words removal = is_plain ? format_text("reg delete HKLM\\" OS_DRIVERS_KEY " /v \"%s\"", library)
                                      : format_text("remove its value from HKLM\\" OS_DRIVERS_KEY " with regedit");
    report_broken(run, LAYER_DRIVER,
                  format_text("%s, which the registry names, %s%s", library, is_unloadable ? "cannot be loaded: " : "",
                              result.message.text)
                      .text,
                  format_text("reinstall that driver\nor, as an administrator: %s", removal.text).text);
}

void examine_registry(diagnosis *run)
{
    os_list_registered_drivers(examine_entry, run);
}
