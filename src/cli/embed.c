/* ferry embed */
#include "command.h"
#include "embed_text.h"
#include "files.h"
#include "source.h"
#include "system.h"

#include <stdlib.h>
#include <string.h>

typedef struct embedding {
    source code;
    const char *output;
    const char *depfile;
    const char *name;
    ferry_bundle *bundle;
} embedding;

static ferry_status write_header(text *to, const embedding *job)
{
    return embed_write_header(to, job->bundle, job->name);
}

static ferry_status write_depfile(text *to, const embedding *job)
{
    return embed_write_depfile(to, job->bundle, job->output);
}

/* Writes all but the last step, so that a failure leaves both files as they were. */
static ferry_status stage(atomic_file *file, const char *path, const embedding *job,
                          ferry_status (*write)(text *, const embedding *))
{
    for (size_t i = 0; i < job->bundle->path_count; i++)
        if (system_is_same_file(path, job->bundle->paths[i]))
            return usage_failure("%s is one of the sources, and would be replaced. Choose another name.", path);
    text contents = {0};
    ferry_status status = write(&contents, job);
    if (contents.failed)
        status = memory_failure();
    if (status == FERRY_OK)
        status = atomic_file_prepare(file, path);
    if (status == FERRY_OK)
        status = atomic_file_write(file, "", 0, contents.characters, contents.length);
    text_free(&contents);
    return failure_within(status, path);
}

static ferry_status save(const embedding *job)
{
    atomic_file header = {0};
    atomic_file rules = {0};
    ferry_status status = stage(&header, job->output, job, write_header);
    if (status == FERRY_OK && job->depfile)
        status = stage(&rules, job->depfile, job, write_depfile);
    if (status == FERRY_OK && rules.path && header.path && strcmp(rules.path, header.path) == 0)
        status = usage_failure("the header and the depfile are both %s", job->output);
    if (status == FERRY_OK && job->depfile)
        status = failure_within(atomic_file_commit(&rules), job->depfile);
    if (status == FERRY_OK)
        status = failure_within(atomic_file_commit(&header), job->output);
    atomic_file_free(&rules);
    atomic_file_free(&header);
    return status;
}

static ferry_status print_header(const embedding *job)
{
    text header = {0};
    ferry_status status = write_header(&header, job);
    if (header.failed)
        status = memory_failure();
    if (status == FERRY_OK)
        fputs(text_view(&header), stdout);
    text_free(&header);
    return status;
}

static ferry_status read_options(embedding *job, int argc, char **argv)
{
    const command_option options[] = {
        {"output", 'o', .value = &job->output},
        {"depfile", .value = &job->depfile},
        {"name", .value = &job->name},
        SOURCE_OPTIONS(&job->code),
    };
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();
    if (!job->code.path)
        return usage_failure("name a .cl or .spv file");
    if (job->code.selector)
        return usage_failure("--device does not apply: the header serves every device");
    if (job->depfile && !job->output)
        return usage_failure("--depfile needs -o, which names its target");
    if (job->name && !embed_is_identifier(job->name))
        return usage_failure("--name '%s' is no name in C. Use letters, digits and _, and no digit first.", job->name);
    return FERRY_OK;
}

static ferry_status embed(int argc, char **argv)
{
    embedding job = {0};
    ferry_status status = read_options(&job, argc, argv);
    if (status == FERRY_OK) {
        job.bundle = ferry_bundle_create(job.code.path, job.code.options.characters);
        if (!job.bundle)
            status = ferry_last_status();
    }
    if (job.bundle) {
        if (*job.bundle->log)
            fprintf(stderr, "ferry embed: warning: the build fails if its #if reaches one of these:\n%s",
                    job.bundle->log);
        status = job.output ? save(&job) : print_header(&job);
    }
    ferry_bundle_release(job.bundle);
    return source_close(&job.code, status);
}

const command embed_command = {
    .name = "embed",
    .summary = "turn a .cl file and its includes into a C header",
    .synopsis = "FILE.cl [-o HEADER.h] [OPTION...]",
    .help = "Writes a header with one array, which holds FILE.cl and its includes, or a SPIR-V file. It needs no\n"
            "device and compiles nothing. For blur.cl, a program then calls\n"
            "\n"
            "  ferry_build(gpu, .binary = blur_cl, .binary_bytes = sizeof blur_cl)\n"
            "\n"
            "  -o, --output HEADER.h   where to write the header; by default standard output\n"
            "  --name NAME             the array's name; by default the file's, with _ for other marks\n"
            "  --depfile FILE          also write a rule for Make or Ninja that names every file that was read\n"
            "  -I FOLDER               look for includes there too\n"
            "  -D NAME[=VALUE]         define a macro for every build of it\n"
            "  --options TEXT          more options for every build of it\n",
    .run = embed,
};
