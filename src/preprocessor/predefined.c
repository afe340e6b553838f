#include "preprocessor/predefined.h"

#include <stdlib.h>
#include <string.h>

static const char parameter_start[] = "ferry_yes_";

answer predefined_ask(predefined *known, const char *question, answer urgency)
{
    symbol *entry = urgency == ANSWER_UNKNOWN ? symbols_find(&known->questions, question)
                                              : symbols_add(&known->questions, question, strlen(question));
    if (!entry) {
        known->failed = known->failed || urgency != ANSWER_UNKNOWN;
        return ANSWER_UNKNOWN;
    }
    if (entry->note >= ANSWER_NO)
        return (answer)entry->note;
    if (entry->note < urgency)
        entry->note = urgency;
    if (urgency == ANSWER_NEEDED && !known->has_guessed) {
        known->has_guessed = true;
        known->first_guess = entry;
    }
    return ANSWER_UNKNOWN;
}

answer predefined_has(predefined *known, const char *name, answer urgency)
{
    text question = {0};
    text_add(&question, "defined ");
    text_add(&question, name);
    known->failed = known->failed || question.failed;
    const answer found = question.failed ? ANSWER_UNKNOWN : predefined_ask(known, question.characters, urgency);
    text_free(&question);
    return found;
}

static bool is_open(const symbol *question)
{
    return question->note == ANSWER_WANTED || question->note == ANSWER_NEEDED;
}

void predefined_write_kernel(const predefined *known, text *code)
{
    text_add(code, "#line 1 \"" QUESTIONS_NAME "\"\n__kernel void " ANSWERING_KERNEL "(\n");
    for (size_t i = 0; i < known->questions.count; i++) {
        const symbol *question = known->questions.symbols[i];
        if (is_open(question))
            text_format(code, "#if %s\nint %s%zu,\n#endif\n", question->spelling, parameter_start, i);
    }
    text_add(code, "int ferry_last) {}\n");
}

void predefined_take_parameter(predefined *known, const char *name)
{
    if (strncmp(name, parameter_start, strlen(parameter_start)) != 0)
        return;
    name += strlen(parameter_start);
    size_t number = 0;
    if (text_read_size(&name, &number) && number < known->questions.count)
        known->questions.symbols[number]->note = ANSWER_YES;
}

static void close_questions(predefined *known, answer given)
{
    for (size_t i = 0; i < known->questions.count; i++) {
        if (is_open(known->questions.symbols[i]))
            known->questions.symbols[i]->note = given;
    }
    known->has_guessed = false;
}

void predefined_conclude(predefined *known)
{
    close_questions(known, ANSWER_NO);
}

void predefined_drop_questions(predefined *known)
{
    close_questions(known, ANSWER_UNKNOWN);
}

static bool asks_for_one_name(const symbol *question)
{
    return strncmp(question->spelling, "defined ", 8) == 0 && !strchr(question->spelling + 8, ' ');
}

/* Whether a name is defined can always be asked. The first guess is safe too, as no other led to it. */
void predefined_drop_unsafe_questions(predefined *known)
{
    for (size_t i = 0; i < known->questions.count; i++) {
        symbol *question = known->questions.symbols[i];
        if (is_open(question) && !asks_for_one_name(question) && question != known->first_guess)
            question->note = ANSWER_UNKNOWN;
    }
}

/* A question about a value means nothing while its names count as undefined, so it waits until it is the only kind. */
symbol **predefined_take_guesses(predefined *known, size_t *count)
{
    symbol **guessed = (symbol **)calloc(known->questions.count + 1, sizeof(symbol *));
    known->failed = known->failed || !guessed;
    *count = 0;
    for (unsigned takes_all = 0; guessed && takes_all < 2 && *count == 0; takes_all++) {
        for (size_t i = 0; i < known->questions.count; i++) {
            symbol *question = known->questions.symbols[i];
            if (question->note == ANSWER_NEEDED && (takes_all || asks_for_one_name(question))) {
                question->note = ANSWER_NO;
                guessed[(*count)++] = question;
            }
        }
    }
    predefined_drop_questions(known);
    return guessed;
}

void predefined_format(const predefined *known, text *lines)
{
    for (size_t i = 0; i < known->questions.count; i++) {
        const symbol *question = known->questions.symbols[i];
        if (question->note >= ANSWER_NO)
            text_format(lines, "%c%s\n", question->note == ANSWER_YES ? '+' : '-', question->spelling);
    }
}

void predefined_parse(predefined *known, const char *lines)
{
    for (const char *end = strchr(lines, '\n'); end && end > lines; lines = end + 1, end = strchr(lines, '\n')) {
        symbol *question = symbols_add(&known->questions, lines + 1, (size_t)(end - lines - 1));
        if (question)
            question->note = *lines == '+' ? ANSWER_YES : ANSWER_NO;
    }
}

void predefined_free(predefined *known)
{
    symbols_free(&known->questions);
}
