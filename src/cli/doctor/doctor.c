/* ferry doctor. It examines the OpenCL stack layer by layer, from Ferry's settings down to the device nodes, then runs
 * a kernel on each device, and names the first broken layer. This process never loads a driver: probes.c does that in
 * subprocesses. */
#include "../command.h"
#include "diagnosis.h"

#include <stdio.h>
#include <string.h>

static void print_setting(const char *label, const char *words)
{
    (strcmp(label, "version") == 0 ? report_ok : report_note)(LAYER_FERRY, words);
}

static ferry_status examine(diagnosis *run)
{
    os_words release;
    if (os_read_start(rooted(run, "/etc/os-release").text, &release))
        run->system = distribution_of(release.text);
    run->container = find_container(run);

    describe_environment(print_setting);
    examine_loader(run);
    if (os_has_icd_files) {
        examine_drivers(run);
        examine_gpus(run);
        examine_container(run);
    }
    examine_registry(run);
    examine_devices(run);

    if (run->problems == 0) {
        puts("\nNothing is broken. 'ferry selftest' checks a device in depth.");
        return FERRY_OK;
    }
    printf("\nFirst broken layer: %s\n    ", layer_name(run->first_broken));
    print_indented(run->first_problem.text, 4);
    printf("To fix it:\n    ");
    print_indented(run->first_remedy.text, 4);
    return failure(FERRY_ERR_NO_DEVICE, "found %zu problem%s", run->problems, run->problems == 1 ? "" : "s");
}

static ferry_status doctor(int argc, char **argv)
{
    const char *root = NULL;
    const char *timeout = NULL;
    const char *probe = NULL;
    const char *subject = NULL;
    const command_option options[] = {
        {"root", .value = &root},
        {"timeout", .value = &timeout},
        {SUBPROCESS_OPTION, .value = &probe},
        {"subject", .value = &subject},
    };
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();
    if (probe && subject)
        return subprocess_finish(perform_probe(probe, subject));

    diagnosis run = {.root = root ? root : "", .timeout_seconds = 30};
    if (subprocess_read_timeout(timeout, &run.timeout_seconds) != FERRY_OK)
        return ferry_last_status();
    if (root && os_path_kind_of(root) != OS_PATH_FOLDER)
        return usage_failure("--root: '%s' is no folder", root);
    return examine(&run);
}

const command doctor_command = {
    .name = "doctor",
    .summary = "find out why a device is missing, and how to fix that",
    .synopsis = "[--timeout TIME] [--root FOLDER]",
    .help = "Examines Ferry's settings, the OpenCL loader, each ICD file and its driver, the GPUs on the bus,\n"
            "their device nodes and the container, and runs a kernel on each device. It names the first broken\n"
            "layer and the command that fixes it, and then exits with 1. It changes nothing.\n"
            "\n"
            "  --timeout TIME      how long a driver may take over one step; by default 30s\n"
            "  --root FOLDER       read /etc, /sys, /proc and /dev from a copy in that folder. The drivers that\n"
            "                      it names are run, so use only a folder that you trust\n",
    .run = doctor,
};
