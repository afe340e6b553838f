/* Race detection for check mode. It covers the streams of all devices together. */
#ifndef FERRY_CHECK_RACES_H
#define FERRY_CHECK_RACES_H

#include "stream/command.h"

/* Fails if the command races with one on another stream. If it is then submitted, call races_record. */
ferry_status races_check(const command *record, stream_point point);
void races_record(const command *record, stream_point point);
void races_host_waited(stream_point point);
/* The host has waited for the commands that write these bytes or, if `writes` is set, that use them at all. */
void races_host_accessed(const char *start, size_t bytes, bool writes);
void races_forget(const char *start, size_t bytes);

#endif
