/* What is known of the macros that a device's compiler predefines.
 *
 * OpenCL has no query that lists them, so they are learnt by asking the compiler questions. A question is the condition
 * of an #if with none of the source's own macros left in it, such as "defined cl_khr_fp64" or "__OPENCL_C_VERSION__ >=
 * 200". The preprocessor guesses unknown answers and collects the questions. A small kernel is then compiled to answer
 * them, and the source is preprocessed again. An answer holds for every program with the same device and options. */
#ifndef FERRY_PREPROCESSOR_PREDEFINED_H
#define FERRY_PREPROCESSOR_PREDEFINED_H

#include "base/text.h"
#include "preprocessor/symbols.h"

/* The kernel that answers. It has a parameter for each question that is true. */
#define ANSWERING_KERNEL "ferry_answers"
/* What a compiler's log calls its lines. */
#define QUESTIONS_NAME "<ferry-questions>"

typedef enum {
    ANSWER_UNKNOWN,
    ANSWER_WANTED, /* it may be needed once the guesses are corrected */
    ANSWER_NEEDED,
    ANSWER_NO,
    ANSWER_YES
} answer;

/* Zero is empty. */
typedef struct {
    symbol_table questions; /* each one's note is its answer */
    bool has_guessed;       /* so what was preprocessed is provisional */
    const symbol *first_guess;
    bool failed; /* memory ran out */
} predefined;

/* The answer, if there is one. If not, the question is marked as `urgency`, which is one of the first three. */
answer predefined_ask(predefined *known, const char *question, answer urgency);
/* The same for "defined NAME". */
answer predefined_has(predefined *known, const char *name, answer urgency);

/* Writes ANSWERING_KERNEL for the open questions. It must precede all other source. */
void predefined_write_kernel(const predefined *known, text *code);
/* Call it with the name of each parameter that the kernel turned out to have, and then predefined_conclude. */
void predefined_take_parameter(predefined *known, const char *name);
void predefined_conclude(predefined *known);
/* For a kernel that did not compile: forgets the questions that may be in a branch which the compiler never takes. */
void predefined_drop_unsafe_questions(predefined *known);
/* Forgets all unanswered questions. */
void predefined_drop_questions(predefined *known);

/* Where there is no compiler to ask: makes the guesses answers, and lists their questions, for free(). */
symbol **predefined_take_guesses(predefined *known, size_t *count);

/* The answers as lines of text, and back. */
void predefined_format(const predefined *known, text *lines);
void predefined_parse(predefined *known, const char *lines);

void predefined_free(predefined *known);

#endif
