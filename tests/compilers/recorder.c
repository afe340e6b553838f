#include "compilers/recorder.h"

#include "algorithms/programs.h"

#include <ferry.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The linker sends the library's calls of `name` to the function that is declared with this. */
#define IN_PLACE_OF(name) __asm__("__wrap_" #name)

typedef struct {
    unsigned number;
    char kernel[64]; /* the last that was asked for */
} recorded_program;

static const char *root;
static char workload[160];
static recorded_program programs[1024];
static unsigned program_count;

static void append(const char *folder, const char *name, const char *words)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s/%s", root, folder, name);
    FILE *file = fopen(path, "a");
    if (!file || fputs(words, file) < 0 || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

void recorder_start(const char *folder)
{
    root = folder;
}

void recorder_workload(bool is_hot, const char *format, ...)
{
    const int used = snprintf(workload, sizeof workload, "%s\t", is_hot ? "hot" : "cold");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workload + used, sizeof workload - (size_t)used, format, arguments);
    va_end(arguments);
}

ferry_program *record_build(ferry_site site, ferry_device *device, const ferry_build_options *options)
    IN_PLACE_OF(ferry_build_at);
ferry_program *record_build(ferry_site site, ferry_device *device, const ferry_build_options *options)
{
    (void)site, (void)device;
    if (program_count == sizeof programs / sizeof *programs)
        abort();
    recorded_program *program = &programs[program_count];
    program->number = program_count++;
    char folder[16];
    char path[4096];
    snprintf(folder, sizeof folder, "%u", program->number);
    snprintf(path, sizeof path, "%s/%s", root, folder);
    mkdir(path, 0777);
    append(folder, "source.cl", options->text);
    append(folder, "options", options->options ? options->options : "");
    for (size_t i = 0; i < options->header_count; i++)
        append(folder, options->headers[i].name, options->headers[i].text);
    return (ferry_program *)program;
}

ferry_program *record_text(ferry_site site, ferry_device *device, const char *source, const char *options)
    IN_PLACE_OF(ferry_build_text_at);
ferry_program *record_text(ferry_site site, ferry_device *device, const char *source, const char *options)
{
    return record_build(site, device, FERRY_OPTIONS(ferry_build_options, .text = source, .options = options));
}

void record_release(ferry_program *program) IN_PLACE_OF(ferry_program_release);
void record_release(ferry_program *program)
{
    (void)program;
}

ferry_kernel *record_get(ferry_site site, ferry_program *program, const char *name) IN_PLACE_OF(ferry_kernel_get_at);
ferry_kernel *record_get(ferry_site site, ferry_program *program, const char *name)
{
    (void)site;
    recorded_program *recorded = (recorded_program *)program;
    snprintf(recorded->kernel, sizeof recorded->kernel, "%s", name);
    return (ferry_kernel *)recorded;
}

ferry_status record_launch(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                           const ferry_arg *args, size_t count) IN_PLACE_OF(ferry_launch_args_at);
ferry_status record_launch(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                           const ferry_arg *args, size_t count)
{
    (void)site, (void)stream, (void)grid, (void)args, (void)count;
    const recorded_program *recorded = (const recorded_program *)kernel;
    char line[256];
    snprintf(line, sizeof line, "%u\t%s\t%s\n", recorded->number, recorded->kernel, workload);
    append(".", "launches", line);
    return FERRY_OK;
}

/* No kernel runs here, so none could pass its self-test. */
const char *pass_untested(library *state, program_entry *entry, unsigned path) IN_PLACE_OF(programs_test_result);

const char *pass_untested(library *state, program_entry *entry, unsigned path)
{
    (void)state;
    (void)entry;
    (void)path;
    return TEST_PASSED;
}
