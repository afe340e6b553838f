/* Work that a driver may crash or hang runs in a second copy of the command, as `ferry COMMAND --errand WORD...`.
 * That copy reports in marked lines, since drivers write to the same output. */
#ifndef FERRY_CLI_ERRAND_H
#define FERRY_CLI_ERRAND_H

#include "failure.h"
#include "os/machine.h"

#define ERRAND_FLAG "--errand"

typedef struct errand {
    const char *const *words;    /* from the command's name on, ending in NULL */
    const char *const *settings; /* as in os_child */
    double patience;             /* seconds from one report to the next */
    void (*hear)(const char *key, const char *value, void *listener);
    void *listener;
} errand;

typedef enum errand_end {
    ERRAND_DONE,
    ERRAND_FAILED, /* it returned a failure */
    ERRAND_DIED    /* it crashed, hung or was ended by a driver */
} errand_end;

typedef struct errand_result {
    errand_end end;
    ferry_status status; /* of one that failed */
    os_words account;    /* its error, or such as "crashed (Segmentation fault) while it listed its devices" */
} errand_result;

errand_result errand_run(const errand *task);

/* Reads --timeout. With no text, `*seconds` is left alone. */
ferry_status errand_read_patience(const char *text, double *seconds);

/* The rest is for the second copy. */
void errand_report(const char *key, const char *format, ...) FERRY_PRINTF_(2);

/* Says what comes next, in words that can follow "crashed". */
void errand_step(const char *doing);

/* Reports the outcome. Returns FERRY_OK, so that any other exit is a driver's doing. */
ferry_status errand_finish(ferry_status outcome);

#endif
