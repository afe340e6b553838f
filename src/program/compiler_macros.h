/* Learns a compiler's own macros, keeps them in the cache, and preprocesses with them. */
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
