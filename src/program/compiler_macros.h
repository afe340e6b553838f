/* Learns the macros that a driver's compiler predefines, so that Ferry's preprocessor takes the same #if branches.
 *
 * No driver lists them. So the preprocessor notes each condition that it had to guess, as a question. The questions
 * become a kernel whose parameters depend on those conditions, and the driver's description of that kernel gives the
 * answers. They are kept in the disk cache. */
#ifndef FERRY_PROGRAM_COMPILER_MACROS_H
#define FERRY_PROGRAM_COMPILER_MACROS_H

#include "program/compiler.h"
#include "signature/outline.h"
#include "signature/signature.h"

enum {
    /* Each takes a compile. One is enough unless an answer leads to a condition that cannot be asked ahead. */
    MAX_ROUNDS_OF_QUESTIONS = 16
};

/* Adds what earlier builds have learnt. */
void compiler_macros_recall(const compiler *with, predefined *known);
/* From a program that began with the kernel for the open questions. Takes that out of `signatures`. */
void compiler_macros_take(const compiler *with, predefined *known, signature_list *signatures);
/* Answers the open questions with a compile of their own. */
ferry_status compiler_macros_ask(const compiler *with, predefined *known);

/* Both replace `read`. The first may guess, and the second asks until nothing is left to guess. */
ferry_status outline_provisionally(const compiler *with, const char *code, predefined *known, outline *read);
ferry_status outline_exactly(const compiler *with, const char *code, predefined *known, outline *read);

#endif
