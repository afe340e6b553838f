/* One run of `ferry doctor`: what it has learnt so far, and how it says so. */
#ifndef FERRY_CLI_DOCTOR_VISIT_H
#define FERRY_CLI_DOCTOR_VISIT_H

#include "../errand.h"
#include "../printout.h"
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
    MOST_DRIVERS = 32
};

/* What the drivers have shown of one maker of GPUs. */
typedef struct vendor_state {
    bool has_driver; /* registered or not, working or not */
    bool has_gpu;    /* some driver offers one */
    bool lacks_nodes;
    os_words idle_driver; /* the library of one that loads and offers nothing */
} vendor_state;

/* A registered driver's platform that has devices. */
typedef struct offer {
    os_words platform, library;
    bool by_variable; /* OCL_ICD_FILENAMES names it */
} offer;

typedef struct visit {
    const char *root; /* stands before /etc, /sys, /dev and /proc; "" for this machine */
    double patience;
    const char *container; /* its kind, or NULL */
    distribution system;

    bool has_loader;
    bool driver_dies;
    vendor_state vendors[VENDOR_COUNT];
    size_t offer_count;
    offer offers[MOST_DRIVERS];

    size_t problems;
    layer first_broken;
    os_words first_problem, first_remedy;
} visit;

const char *layer_name(layer which);

void say_ok(layer where, const char *words);
void say_note(layer where, const char *words);
void say_broken(visit *run, layer where, const char *problem, const char *remedy);

os_words rooted(const visit *run, const char *path);

/* One word for a POSIX shell. */
os_words quoted(const char *word);

/* "sudo " or "". */
const char *as_root(void);

os_words unset_command(const char *variable);

/* The command that installs a package here. */
os_words install_command(const visit *run, const package *wanted);

/* Runs one of probes.c's probes. `task` gives the listener, and at most one setting. */
errand_result run_probe(const visit *run, const char *probe, const char *subject, errand task);

/* The layers, in the order in which they are examined. Each builds on what the earlier ones have noted. */
void examine_loader(visit *run);
void examine_drivers(visit *run);
void examine_gpus(visit *run);
void examine_container(visit *run);
void examine_registry(visit *run);
void examine_devices(visit *run);

const char *find_container(const visit *run);

/* Whether the loader shows this platform once OCL_ICD_FILENAMES names its library. */
bool variable_brings_in(const visit *run, const char *library, const char *platform);

/* Runs in the second copy. */
ferry_status perform_probe(const char *probe, const char *subject);

#endif
