/* Calling the user's functions, which may fail without saying why. */
#ifndef FERRY_PIPELINE_CALLBACK_H
#define FERRY_PIPELINE_CALLBACK_H

#include "base/error.h"

/* Takes what the function called `name` returned, and `earlier`, from an error_capture before it ran: an error that
 * was there already is not its reason. Any status but FERRY_OK gives a failure, with the error set. */
ferry_status callback_check(failure *earlier, const char *name, ferry_status returned);

#endif
