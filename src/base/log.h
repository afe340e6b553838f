/* Log lines on standard error, which FERRY_LOG turns on. */
#ifndef FERRY_BASE_LOG_H
#define FERRY_BASE_LOG_H

#include <ferry/base.h>

void log_line(ferry_log_level level, const char *format, ...) FERRY_PRINTF_(2);

/* Takes the level from FERRY_LOG, unless the program has set one. */
ferry_status log_read_environment(void);

#endif
