/* Which commands the host and each stream know to have finished. One order covers all devices. */
#ifndef FERRY_CHECK_ORDER_H
#define FERRY_CHECK_ORDER_H

#include "stream/command.h"

ferry_status order_vet(const command *record, stream_point point);
void order_note(const command *record, stream_point point);
void order_synchronise(stream_point point);
/* The host has waited for whatever wrote these bytes or, if it `writes`, used them at all. */
void order_synchronise_with(const char *start, size_t bytes, bool writes);
void order_forget(const char *start, size_t bytes);

#endif
