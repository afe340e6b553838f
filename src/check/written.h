/* Which bytes of device memory hold anything. */
#ifndef FERRY_CHECK_WRITTEN_H
#define FERRY_CHECK_WRITTEN_H

#include "memory/allocation.h"
#include "stream/command.h"

void written_begin(allocation *made);
ferry_status written_vet(const command *record);
void written_note(const command *record, const ferry_device *device);
void written_forget(allocation *freed);

#endif
