#include "source/build_log.h"

#include "base/numbers.h"

#include <string.h>

static bool line_has(const char *line, size_t length, const char *part)
{
    /* Never NULL, but UBSan's own test of that makes GCC 12 warn. */
    return line && memmem(line, length, part, strlen(part)) != NULL;
}

static bool is_noise(const char *line, size_t length)
{
    return strspn(line, " \t\r") >= length || line_has(line, length, "is a kernel, so overriding noinline attribute") ||
           (strncmp(line, "Device ", 7) == 0 && line_has(line, length, " failed to build the program"));
}

/* Reads such as "<kernel>:12". All but the first name are those of drivers that ignore #line. The last two count
 * only at the start of a line, since a user's file could have such a name. */
static bool read_place(const char **cursor, bool starts_line, size_t *line)
{
    static const char *const names[] = {SOURCE_NAME ":", "<kernel>:", "input.cl:", "<program source>:"};
    for (size_t i = 0; i < (starts_line ? COUNT_OF(names) : 2); i++) {
        if (strncmp(*cursor, names[i], strlen(names[i])) != 0)
            continue;
        const char *after = *cursor + strlen(names[i]);
        if (text_read_size(&after, line)) {
            *cursor = after;
            return true;
        }
    }
    return false;
}

static void translate_line(const program_source *source, const char *at, const char *end, text *translated)
{
    for (const char *start = at; at < end;) {
        size_t line = 0;
        if (read_place(&at, at == start, &line)) {
            const char *name = source_locate(source, &line);
            text_format(translated, "%s:%zu", name, line);
        } else {
            text_add_bytes(translated, at++, 1);
        }
    }
}

void build_log_translate(const program_source *source, const char *log, text *translated)
{
    while (*log) {
        const size_t length = strcspn(log, "\n");
        if (!is_noise(log, length)) {
            text_add(translated, translated->length ? "\n" : "");
            translate_line(source, log, log + length, translated);
        }
        log += length + (log[length] == '\n');
    }
}

static failure *first_fault_reached(const program_source *source, const char *log)
{
    const char *mark = strstr(log, SOURCE_FAULT);
    if (!mark)
        return NULL;
    mark += strlen(SOURCE_FAULT);
    size_t index = 0;
    return text_read_size(&mark, &index) && index < source->fault_count ? source->faults[index] : NULL;
}

/* Such as 'double' or 'double4', but not 'double_buffer'. */
static bool quotes_double(const char *line, size_t length)
{
    static const char start[] = "'double";
    const char *found = memmem(line, length, start, strlen(start));
    const char *after = found ? found + strlen(start) : "";
    return after[strspn(after, "0123456789")] == '\'';
}

/* Compilers word it in many ways, but each names the type or the extension. */
static bool complains_of_double(const char *log)
{
    while (*log) {
        const size_t length = strcspn(log, "\n");
        if (line_has(log, length, "error") && (quotes_double(log, length) || line_has(log, length, "fp64")))
            return true;
        log += length + (log[length] == '\n');
    }
    return false;
}

ferry_status build_log_report(const program_source *source, const char *log, const ferry_device_info *device)
{
    /* What the compiler says after a header that is missing only follows from that. */
    failure *fault = first_fault_reached(source, log);
    if (fault)
        return error_raise(fault);

    text translated = {0};
    build_log_translate(source, log, &translated);
    const char *words = translated.length ? text_view(&translated) : "(the compiler gave no reason)";
    ferry_status status = FERRY_OK;
    if (!device->has_f64 && complains_of_double(log))
        status = error_set(FERRY_ERR_UNSUPPORTED,
                           "%s uses double, and %s has no double precision (cl_khr_fp64). Use float, or another "
                           "device.\n%s",
                           source->names[0], device->name, words);
    else
        status = error_set(FERRY_ERR_BUILD, "%s does not compile:\n%s", source->names[0], words);
    text_free(&translated);
    return status;
}
