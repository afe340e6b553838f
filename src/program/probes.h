/* What typedefs, structs and enums stand for. Drivers give only their names, so the compiler is asked: the source is
 * built again with an empty kernel for each type, whose required block size is the answer. No kernel runs. */
#ifndef FERRY_PROGRAM_PROBES_H
#define FERRY_PROGRAM_PROBES_H

#include "program/compiler.h"
#include "signature/outline.h"
#include "signature/signature.h"

/* A type that the compiler cannot describe stays a struct of no size. Fails only if the host or the driver does. */
ferry_status probes_resolve(const compiler *with, const char *code, const outline *read, signature_list *signatures);

#endif
