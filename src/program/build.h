/* From assembled source to a program with its signatures, through the cache. */
#ifndef FERRY_PROGRAM_BUILD_H
#define FERRY_PROGRAM_BUILD_H

#include "program/built.h"
#include "program/compiler.h"

/* Call built_free even if it fails. With FERRY_ERR_BUILD, `built->log` says why. */
ferry_status build_plain(const compiler *with, const char *code, built_program *built);

#endif
