/* Tracks which bytes of device memory have been written, to find downloads of uninitialised memory. */
#ifndef FERRY_CHECK_WRITTEN_H
#define FERRY_CHECK_WRITTEN_H

#include "memory/allocation.h"
#include "stream/command.h"

void written_begin(allocation *made);
ferry_status written_check(const command *record);
void written_record(const command *record, const ferry_device *device);
void written_forget(allocation *freed);

#endif
