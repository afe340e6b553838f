/* ferry-cc, which `ferry cc` runs. It is a program of its own so that the rest of the command needs no LLVM. */
#include "compile.h"
#include "link.h"
#include "tools.h"

#include <stdlib.h>

static const char *output_named(const options *given, const char *name)
{
    if (given->output)
        return given->output;
    return given->output_folder ? formatted("%s/%s", given->output_folder, name) : name;
}

static void compile_each(const options *given)
{
    if (given->output && given->inputs.count > 1)
        quit(EXIT_USAGE, "-o names one file, and there would be one for each of the %zu inputs", given->inputs.count);
    for (size_t i = 0; i < given->inputs.count; i++) {
        const char *source = given->inputs.each[i];
        if (language_of(given, source) == LANGUAGE_NONE)
            quit(EXIT_USAGE, "%s is not a source file, and nothing is being linked", source);
        const char *name = formatted("%s.%s", stem_of(source), given->goal == GOAL_OPENCL ? "cl" : "o");
        compile(given, source, given->goal == GOAL_TEXT ? given->output : output_named(given, name));
    }
}

static string_list compile_all(const options *given)
{
    string_list objects = {0};
    for (size_t i = 0; i < given->inputs.count; i++) {
        const char *input = given->inputs.each[i];
        const bool is_source = language_of(given, input) != LANGUAGE_NONE;
        const char *object = is_source ? intermediate_file(input, "o") : input;
        if (is_source)
            compile(given, input, object);
        string_list_add(&objects, object);
    }
    return objects;
}

int main(int argc, char **argv)
{
    const options given = options_read((string_list){(const char **)argv + 1, argc > 0 ? (size_t)argc - 1 : 0});
    tools_start(given.keep_folder, given.is_verbose);
    switch (given.goal) {
    case GOAL_PROGRAM:
        link_program(&given, compile_all(&given), output_named(&given, "a.out"));
        break;
    case GOAL_ARCHIVE:
        make_archive(compile_all(&given), output_named(&given, "a.a"));
        break;
    case GOAL_DEVICE_LINK:
        link_device_code(compile_all(&given), output_named(&given, "a_dlink.o"));
        break;
    case GOAL_OBJECTS:
    case GOAL_OPENCL:
    case GOAL_TEXT:
        compile_each(&given);
        break;
    }
    return EXIT_SUCCESS;
}
