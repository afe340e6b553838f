/* Learns the macros that a driver's compiler predefines, so that Ferry's preprocessor takes the same #if branches.
 *
 * No driver lists them. So the preprocessor notes each condition that it had to guess, as a question. The questions
 * become a kernel whose parameters depend on those conditions, and the driver's description of that kernel gives the
 * answers. They are kept in the disk cache. */
#include "program/compiler.h"

#include "base/numbers.h"
#include "source/source.h"

/* Every include guard adds a line, so the entry starts afresh when it has grown to this. */
#define MAX_KEPT_BYTES (256 * KIB)

static cache_key key_of(const compiler *with)
{
    return compiler_key(with, "macros 1", (byte_span){"", 0});
}

void compiler_macros_recall(const compiler *with, predefined *known)
{
    const cache_key key = key_of(with);
    text lines = {0};
    if (cache_read(with->cache, &key, &lines) && lines.length <= MAX_KEPT_BYTES)
        predefined_parse(known, text_view(&lines));
    text_free(&lines);
}

void compiler_macros_take(const compiler *with, predefined *known, signature_list *signatures)
{
    const kernel_signature *answers = signatures_find(signatures, ANSWERING_KERNEL);
    if (!answers)
        return;
    for (size_t i = 0; i < answers->parameter_count; i++)
        predefined_take_parameter(known, answers->parameters[i].described.name);
    predefined_conclude(known);
    signatures_remove(signatures, answers);

    const cache_key key = key_of(with);
    text lines = {0};
    predefined_format(known, &lines);
    if (!lines.failed)
        cache_write(with->cache, &key, (byte_span){text_view(&lines), lines.length});
    text_free(&lines);
}

ferry_status compile_text(const compiler *with, text *code, unsigned how, built_program *built)
{
    built_free(built);
    const ferry_status status = code->failed
                                    ? error_out_of_host_memory()
                                    : driver_compile(compiler_driver(with), text_view(code),
                                                     COMPILE_WITH_ARGUMENT_INFO | how, &built->handle, &built->log);
    text_free(code);
    return status == FERRY_OK ? signatures_read(&built->signatures, with->device->hardware, built->handle) : status;
}

static ferry_status ask(const compiler *with, predefined *known)
{
    text code = {0};
    built_program built = {0};
    predefined_write_kernel(known, &code);
    const ferry_status status = compile_text(with, &code, COMPILE_WITHOUT_WARNINGS, &built);
    if (status == FERRY_OK)
        compiler_macros_take(with, known, &built.signatures);
    else if (status == FERRY_ERR_BUILD)
        error_set(status, "the compiler cannot evaluate the condition of an #if:\n%s", text_view(&built.log));
    built_free(&built);
    return status;
}

ferry_status compiler_macros_ask(const compiler *with, predefined *known)
{
    const ferry_status status = ask(with, known);
    if (status != FERRY_ERR_BUILD)
        return status;
    predefined_drop_unsafe_questions(known);
    return ask(with, known);
}

ferry_status outline_provisionally(const compiler *with, const char *code, predefined *known, outline *read)
{
    outline_free(read);
    const ferry_status status = preprocess(code, known, &read->expanded);
    if (status != FERRY_OK)
        return status == FERRY_ERR_LIMIT ? error_prefix(SOURCE_NAME ":%zu: ", read->expanded.failed_line) : status;
    if (strstr(with->options, "-cl-std=CLC++") || strstr(with->options, "-cl-std=clc++"))
        read->expanded.doubt = "it is C++";
    return outline_read(read);
}

ferry_status outline_exactly(const compiler *with, const char *code, predefined *known, outline *read)
{
    for (unsigned round = 0;; round++) {
        const ferry_status status = outline_provisionally(with, code, known, read);
        if (!known->has_guessed || (status != FERRY_OK && status != FERRY_ERR_LIMIT))
            return status;
        const ferry_status asked = round < MAX_ROUNDS_OF_QUESTIONS ? compiler_macros_ask(with, known) : FERRY_ERR_BUILD;
        if (asked == FERRY_OK)
            continue;
        read->doubt = "the compiler did not tell which of its #if branches are taken";
        return asked == FERRY_ERR_BUILD ? FERRY_OK : asked;
    }
}
