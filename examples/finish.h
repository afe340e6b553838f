/* How the memory examples end. */
#ifndef FERRY_EXAMPLES_FINISH_H
#define FERRY_EXAMPLES_FINISH_H

#include <ferry.h>

#include <stdio.h>

/* Prints what moved, closes the device, and gives the exit status. */
static inline int finish(ferry_device *gpu, bool is_right)
{
    static const char *const verdicts[] = {"healthy", "the working set exceeds the budget", "page ranges bounce"};
    ferry_traffic traffic;
    if (ferry_traffic_describe(gpu, &traffic) == FERRY_OK)
        printf("%.1f MB to the device, %.1f MB back, %u faults, %u evictions: %s\n", (double)traffic.upload_bytes / 1e6,
               (double)traffic.download_bytes / 1e6, (unsigned)traffic.faults, (unsigned)traffic.evictions,
               verdicts[traffic.verdict]);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    puts(is_right ? "the answer is right" : "the answer is WRONG");
    return is_right ? 0 : 1;
}

#endif
