/* How far a stream has come, for the layers above. */
#ifndef FERRY_STREAM_PROGRESS_H
#define FERRY_STREAM_PROGRESS_H

#include "stream/resource.h"

/* From what is known already, with no lock or driver call. A point with no stream has passed. */
bool point_has_passed(stream_point point);
/* Whether it is on a branch that a join has put before all later commands of `trunk`. */
bool point_is_joined_into(stream_point point, const ferry_stream *trunk);

/* False at the deadline; OS_AT_ONCE asks the driver once. On a lost device, every point passes.
 * In a host function it is also false, with no deadline, once the point turns out to wait for that function. */
bool point_wait(stream_point point, double deadline);

/* Waits until the command is in the driver, and flushed. False as for point_wait. */
bool point_wait_until_issued(stream_point point);

/* The point itself, or the last before it that is sure to pass without any host function or event doing so first. */
stream_point point_within_reach(stream_point point);

bool point_is_issued(stream_point point);

/* Whether waiting for the point would be a host function waiting for its own stream. */
bool point_is_behind_this_thread(stream_point point);

#endif
