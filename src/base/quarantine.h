/* A late free for what a public handle points to. The object is marked as released and stays readable for a while, so
 * that a call with a stale handle is refused, and does not reach a newer object at the same address. */
#ifndef FERRY_BASE_QUARANTINE_H
#define FERRY_BASE_QUARANTINE_H

enum {
    QUARANTINED_HANDLES = 256
};

/* Frees memory from malloc once so many more have come. Thread-safe. */
void quarantine_handle(void *handle);

#endif
