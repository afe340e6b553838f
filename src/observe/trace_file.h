/* The file behind FERRY_TRACE, which all the devices of a process that name it share.
 *
 * Events gather in a buffer. Each write ends with the brackets that close the JSON, and the next overwrites them, so
 * the file is valid between writes, even if the process is killed. */
#ifndef FERRY_OBSERVE_TRACE_FILE_H
#define FERRY_OBSERVE_TRACE_FILE_H

#include "base/text.h"

/* Raised when a reader of the last version would misread the file. */
#define TRACE_VERSION 1
/* The process, in the trace's terms, that holds the host's threads. */
#define TRACE_HOST 1

typedef struct trace_file trace_file;

/* "%p" in the path stands for the process id. A file that this process wrote earlier is continued; any other is
 * emptied. NULL, with the error set, on failure. */
trace_file *trace_file_open(const char *path);
void trace_file_release(trace_file *file);

/* The time of os_now that is 0 in the file. Differs between any two traces. */
double trace_file_origin(const trace_file *file);
/* A number for a device or a stream, which no other in the file has, nor any thread. */
uint64_t trace_file_new_id(trace_file *file);

/* Between these two, the caller has the buffer to itself, and adds whole events, each after ",\n". */
text *trace_file_begin(trace_file *file);
void trace_file_end(trace_file *file);

void trace_file_flush(trace_file *file);
/* Fails if a write has. The trace then ends before that write. */
ferry_status trace_file_check(trace_file *file);

#endif
