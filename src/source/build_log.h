/* The compiler's log, in the user's own file names and lines. */
#ifndef FERRY_SOURCE_BUILD_LOG_H
#define FERRY_SOURCE_BUILD_LOG_H

#include "source/source.h"

#include <ferry/device.h>

/* Also leaves out the lines that say nothing about the source. */
void build_log_translate(const program_source *source, const char *log, text *translated);

/* Sets the error for a source that did not compile. */
ferry_status build_log_report(const program_source *source, const char *log, const ferry_device_info *device);

#endif
