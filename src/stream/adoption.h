/* Streams that run in a queue of the application's. */
#ifndef FERRY_STREAM_ADOPTION_H
#define FERRY_STREAM_ADOPTION_H

#include "stream/command.h"

/* The queue is in order, and the device's. `is_timed` if it was made for profiling. NULL on failure. */
ferry_stream *stream_adopt(ferry_site site, ferry_device *device, cl_command_queue queue, bool is_timed);

/* Waits until the backlog is in the queue. Returns the stream's failure. */
ferry_status stream_hand_over(ferry_site site, ferry_stream *stream);

/* Ends the turn's visit to Ferry's timed queue, if its stream is adopted. */
void turn_use_adopted_queue(command_turn *turn);
/* Goes back there, if the turn is timed. */
void turn_resume_timing(command_turn *turn);

#endif
