/* The compiler's log, in the user's own file names and lines. */
#include "source/source.h"

#include "driver/program.h"

#include <string.h>

/* Reads such as "<kernel>:12". */
static bool read_place(const char **cursor, bool starts_line, size_t *line)
{
    static const char own[] = SOURCE_NAME ":";
    const size_t length = text_starts_with(*cursor, own) ? strlen(own) : driver_log_source_name(*cursor, starts_line);
    const char *after = *cursor + length;
    const bool is_place = length > 0 && text_read_size(&after, line);
    *cursor = is_place ? after : *cursor;
    return is_place;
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
        if (!driver_log_line_is_noise(log, length)) {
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
        if (memmem(log, length, "error", 5) && (quotes_double(log, length) || memmem(log, length, "fp64", 4)))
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
