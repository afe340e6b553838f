#include "embed_text.h"

#include "system.h"

#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME_CHARACTERS LETTERS "_0123456789"

enum {
    BYTES_PER_LINE = 24
};

bool embed_is_identifier(const char *name)
{
    return strspn(name, LETTERS "_") > 0 && !name[strspn(name, NAME_CHARACTERS)];
}

/* For free(). A name with no ending might be a keyword. */
static char *name_from_path(const char *path)
{
    const char *file = system_last_name(path);
    const size_t room = strlen(file) + sizeof "file__cl";
    char *name = malloc(room);
    if (!name)
        return NULL;
    (void)snprintf(name, room, "%s%s%s", strspn(file, LETTERS) > 0 ? "" : "file_", file,
                   strchr(file, '.') ? "" : "_cl");
    for (char *at = name; *at; at++)
        if (!strchr(NAME_CHARACTERS, *at))
            *at = '_';
    return name;
}

/* Numbers, since compilers limit the length of a string. */
ferry_status embed_write_header(text *to, const ferry_bundle *bundle, const char *name)
{
    char *made = name ? NULL : name_from_path(bundle->paths[0]);
    name = name ? name : made;
    if (!name)
        return memory_failure();
    text_format(to,
                "/* Written by `ferry embed`. Build it with\n"
                " *     ferry_build(device, .binary = %s, .binary_bytes = sizeof %s) */\n"
                "#pragma once\n\n"
                "static const unsigned char %s[] = {",
                name, name, name);
    const unsigned char *bytes = bundle->binary;
    for (size_t i = 0; i < bundle->binary_bytes; i++)
        text_format(to, "%s%u,", i % BYTES_PER_LINE == 0 ? "\n    " : "", bytes[i]);
    text_add(to, "\n};\n");
    free(made);
    return FERRY_OK;
}

static ferry_status write_path(text *to, const char *path)
{
    for (const char *at = path; *at; at++) {
        /* Make would read a recipe, an assignment or an escape, and has no quoting that Ninja shares. */
        if ((unsigned char)*at < ' ' || strchr(";=|", *at) || (*at == '\\' && strchr(" #:\\", at[1])))
            return failure(FERRY_ERR_INVALID,
                           "a depfile cannot name '%s', as it holds ; = | \\ or a control character. Rename it.", path);
        if (strchr(" #:$", *at))
            text_add(to, *at == '$' ? "$" : "\\");
        text_add_bytes(to, at, 1);
    }
    return FERRY_OK;
}

ferry_status embed_write_depfile(text *to, const ferry_bundle *bundle, const char *target)
{
    ferry_status status = write_path(to, target);
    text_add(to, ":");
    for (size_t i = 0; i < bundle->path_count && status == FERRY_OK; i++) {
        text_add(to, " \\\n  ");
        status = write_path(to, bundle->paths[i]);
    }
    text_add(to, "\n");
    /* With these empty rules, an include that is deleted does not stop Make. */
    for (size_t i = 1; i < bundle->path_count && status == FERRY_OK; i++) {
        status = write_path(to, bundle->paths[i]);
        text_add(to, ":\n");
    }
    return status;
}
