#include "command_line.h"

#include <assert.h>
#include <getopt.h>
#include <string.h>

enum {
    MAX_OPTIONS = 32,
    OPERAND = 1,     /* getopt_long's code for one */
    FIRST_LONG = 256 /* the code of the table's entry i is FIRST_LONG + i, which is no letter */
};

static ferry_status take_operand(const command_option *options, size_t count, const char *word)
{
    for (const command_option *option = options; option < options + count; option++) {
        if (option->name || option->letter)
            continue;
        if (option->add)
            return option->add(option->context, word);
        if (!*option->value) {
            *option->value = word;
            return FERRY_OK;
        }
    }
    return usage_failure("unexpected argument '%s'", word);
}

static ferry_status take_option(const command_option *option, const char *value)
{
    if (option->add)
        return option->add(option->context, value);
    if (option->flag)
        *option->flag = true;
    else if (*option->value)
        return usage_failure("--%s is given twice", option->name);
    else
        *option->value = value;
    return FERRY_OK;
}

static const command_option *option_for(const command_option *options, int code)
{
    if (code >= FIRST_LONG)
        return &options[code - FIRST_LONG];
    while (options->letter != code)
        options++;
    return options;
}

static ferry_status refuse_option(const command_option *options, int code, const char *word)
{
    if (optopt >= FIRST_LONG && option_for(options, optopt)->flag)
        return usage_failure("--%s takes no value", option_for(options, optopt)->name);
    return code == ':' ? usage_failure("%s needs a value", word) : usage_failure("unknown option '%s'", word);
}

ferry_status command_line_read(int argc, char **argv, const command_option *options, size_t count)
{
    assert(count <= MAX_OPTIONS);
    /* With "-", operands come in their places, whatever POSIXLY_CORRECT says. With ":", the messages are ours. */
    char letters[2 * MAX_OPTIONS + 3] = "-:";
    struct option names[MAX_OPTIONS + 1] = {0};
    for (size_t i = 0, letter = strlen(letters), name = 0; i < count; i++) {
        if (options[i].letter)
            letters[letter++] = options[i].letter;
        if (options[i].letter && !options[i].flag)
            letters[letter++] = ':';
        if (options[i].name)
            names[name++] = (struct option){options[i].name, options[i].flag ? no_argument : required_argument, NULL,
                                            FIRST_LONG + (int)i};
    }

    ferry_status status = FERRY_OK;
    while (status == FERRY_OK) {
        const char *word = argv[optind];
        const int code = getopt_long(argc, argv, letters, names, NULL);
        if (code == -1)
            break;
        if (code == OPERAND)
            status = take_operand(options, count, optarg);
        else if (code == '?' || code == ':')
            status = refuse_option(options, code, word);
        else
            status = take_option(option_for(options, code), optarg);
    }
    /* What follows "--". */
    for (int i = optind; i < argc && status == FERRY_OK; i++)
        status = take_operand(options, count, argv[i]);
    return status;
}
