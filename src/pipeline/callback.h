/* Turns the status that a user's callback returned into an error, since the callback may not have set one. */
#ifndef FERRY_PIPELINE_CALLBACK_H
#define FERRY_PIPELINE_CALLBACK_H

#include "base/error.h"

/* `returned` is the status of the callback called `name`. `earlier` is from an error_capture before it ran, so that an
 * older error is not taken for its reason, and is released here. Any status but FERRY_OK fails, with the error set. */
ferry_status callback_check(failure *earlier, const char *name, ferry_status returned);

#endif
