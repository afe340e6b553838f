/* Runs a kernel with checks for writes outside its arguments. */
#ifndef FERRY_CHECK_INSTRUMENT_H
#define FERRY_CHECK_INSTRUMENT_H

#include "stream/command.h"

ferry_status run_instrumented(const command *record, command_turn *turn);

#endif
