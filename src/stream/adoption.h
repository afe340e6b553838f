/* Streams that run in a queue of the application's. */
#ifndef FERRY_STREAM_ADOPTION_H
#define FERRY_STREAM_ADOPTION_H

#include "stream/command.h"

/* The queue is in order, and the device's. `is_timed` if it was made for profiling. NULL on failure. */
ferry_stream *stream_adopt(ferry_site site, ferry_device *device, cl_command_queue queue, bool is_timed);

/* Waits until the backlog is in the queue. Returns the stream's failure. */
ferry_status stream_hand_over(ferry_site site, ferry_stream *stream);

/* If a command of an adopted stream is on the profiling queue, moves it back to the application's, behind a barrier. */
void turn_use_adopted_queue(command_turn *turn);
/* Returns it to the profiling queue, if it is being timed. */
void turn_resume_timing(command_turn *turn);

#endif
