/* One run of `ferry doctor`: what it has found so far, and how it prints that. */
#ifndef FERRY_CLI_DOCTOR_DIAGNOSIS_H
#define FERRY_CLI_DOCTOR_DIAGNOSIS_H

#include "../print.h"
#include "../subprocess.h"
#include "vendors.h"

/* From the top of the stack down. */
typedef enum layer {
    LAYER_FERRY,
    LAYER_LOADER,
    LAYER_ICD_FILE,
    LAYER_DRIVER,
    LAYER_GPU,
    LAYER_NODE,
    LAYER_CONTAINER,
    LAYER_DEVICE
} layer;

enum {
    MAX_DRIVERS = 32
};

/* What the probes have found of one GPU vendor. */
typedef struct vendor_state {
    bool has_driver; /* registered or not, working or not */
    bool has_gpu;    /* some driver offers one */
    bool lacks_nodes;
    os_words idle_driver; /* the library of one that loads and offers nothing */
} vendor_state;

/* A registered driver's platform that has devices. */
typedef struct working_platform {
    os_words platform, library;
    bool by_variable; /* OCL_ICD_FILENAMES names it */
} working_platform;

typedef struct diagnosis {
    const char *root; /* stands before /etc, /sys, /dev and /proc; "" for this machine */
    double timeout_seconds;
    const char *container; /* its kind, or NULL */
    distribution system;

    bool has_loader;
    bool driver_dies;
    vendor_state vendors[VENDOR_COUNT];
    size_t platform_count;
    working_platform platforms[MAX_DRIVERS];

    size_t problems;
    layer first_broken;
    os_words first_problem, first_remedy;
} diagnosis;

const char *layer_name(layer which);

void report_ok(layer where, const char *words);
void report_note(layer where, const char *words);
void report_broken(diagnosis *run, layer where, const char *problem, const char *remedy);

os_words rooted(const diagnosis *run, const char *path);

/* One word for a POSIX shell. */
os_words quoted(const char *word);

/* "sudo " or "". */
const char *as_root(void);

os_words unset_command(const char *variable);

/* The command that installs a package here. */
os_words install_command(const diagnosis *run, const package *wanted);

/* Runs one of probes.c's probes. `task` gives the callback, and at most one setting. */
subprocess_result run_probe(const diagnosis *run, const char *probe, const char *subject, subprocess task);

/* The layers, in the order in which they are examined. Each builds on what the earlier ones have noted. */
void examine_loader(diagnosis *run);
void examine_drivers(diagnosis *run);
void examine_gpus(diagnosis *run);
void examine_container(diagnosis *run);
void examine_registry(diagnosis *run);
void examine_devices(diagnosis *run);

const char *find_container(const diagnosis *run);

/* Whether the loader shows this platform once OCL_ICD_FILENAMES names its library. */
bool variable_makes_visible(const diagnosis *run, const char *library, const char *platform);

/* Runs in the subprocess. */
ferry_status perform_probe(const char *probe, const char *subject);

#endif
