/* Compiler options, includes and the compiler's log. Form feeds divide the input into the parts below. */
#include "source/source.h"
#include "fuzz.h"
#include "os/files.h"

enum {
    MAIN_TEXT,
    FIRST_HEADER,
    SECOND_HEADER,
    OPTIONS,
    LOG,
    PARTS
};

/* The linker puts this in place of os_read_file, so that no path from the fuzzer reaches the disk. */
os_file_error read_no_file(const char *path, size_t limit, os_file_contents *contents) __asm__("__wrap_os_read_file");
os_file_error read_no_file(const char *path, size_t limit, os_file_contents *contents)
{
    (void)path, (void)limit;
    *contents = (os_file_contents){0};
    return OS_FILE_MISSING;
}

/* Text that starts with SPIR-V's magic number is handed on as it is, for the reader of modules to judge. */
static void check_module(const program_source *source, const char *given)
{
    HOLDS(strncmp(given, "\x03\x02\x23\x07", 4) == 0 || strncmp(given, "\x07\x23\x02\x03", 4) == 0);
    HOLDS(strcmp(text_view(&source->code), given) == 0);
    HOLDS(source->name_count > 0 && source->span_count == 0 && source->fault_count == 0);
}

static void check_text(const program_source *source, const char *log)
{
    HOLDS(strlen(text_view(&source->code)) == source->code.length);
    HOLDS(source->span_count > 0);
    for (size_t i = 0; i < source->span_count; i++) {
        const source_span *span = &source->spans[i];
        HOLDS(span->file < source->name_count && (i == 0 || span->first_line >= span[-1].first_line));
    }
    HOLDS(build_log_report(source, log, &(ferry_device_info){.name = "the device"}) != FERRY_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *whole = string_of(data, size);
    char *parts[PARTS];
    const char *rest = whole;
    for (size_t i = 0; i < PARTS; i++) {
        const size_t length = strcspn(rest, "\f");
        parts[i] = string_of(rest, length);
        rest += length + (rest[length] != '\0');
    }
    const ferry_header headers[] = {{"a.h", parts[FIRST_HEADER]}, {"lib/b.h", parts[SECOND_HEADER]}};
    const ferry_build_options request = {
        .text = parts[MAIN_TEXT], .name = "main.cl", .options = parts[OPTIONS], .headers = headers, .header_count = 2};

    source_files files;
    predefined known = {0};
    program_source source = {0};
    const bool is_assembled =
        source_files_open(&files, &request) == FERRY_OK && source_assemble(&source, &files, &known) == FERRY_OK;
    if (is_assembled && source.is_spirv)
        check_module(&source, parts[MAIN_TEXT]);
    else if (is_assembled)
        check_text(&source, parts[LOG]);
    source_free(&source);
    predefined_free(&known);
    source_files_free(&files);
    for (size_t i = 0; i < PARTS; i++)
        free(parts[i]);
    free(whole);
    return 0;
}
