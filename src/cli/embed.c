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

static ferry_status write_header(FILE *to, const embedding *job)
{
    return embed_write_header(to, job->bundle, job->name);
}

static ferry_status write_depfile(FILE *to, const embedding *job)
{
    return embed_write_depfile(to, job->bundle, job->output);
}

/* Writes all but the last step, so that a failure leaves both files as they were. */
static ferry_status stage(replacement *file, const char *path, const embedding *job,
                          ferry_status (*write)(FILE *, const embedding *))
{
    for (size_t i = 0; i < job->bundle->path_count; i++)
        if (system_is_same_file(path, job->bundle->paths[i]))
            return usage_failure("%s is one of the sources, and would be replaced. Choose another name.", path);
    spool contents;
    if (!spool_open(&contents))
        return memory_failure();
    ferry_status status = write(contents.file, job);
    if (!spool_close(&contents))
        status = memory_failure();
    if (status == FERRY_OK)
        status = replacement_prepare(file, path);
    if (status == FERRY_OK)
        status = replacement_write(file, "", 0, contents.bytes, contents.size);
    free(contents.bytes);
    return failure_within(status, path);
}

static ferry_status save(const embedding *job)
{
    replacement header = {0};
    replacement rules = {0};
    ferry_status status = stage(&header, job->output, job, write_header);
    if (status == FERRY_OK && job->depfile)
        status = stage(&rules, job->depfile, job, write_depfile);
    if (status == FERRY_OK && rules.path && header.path && strcmp(rules.path, header.path) == 0)
        status = usage_failure("the header and the depfile are both %s", job->output);
    if (status == FERRY_OK && job->depfile)
        status = failure_within(replacement_commit(&rules), job->depfile);
    if (status == FERRY_OK)
        status = failure_within(replacement_commit(&header), job->output);
    replacement_free(&rules);
    replacement_free(&header);
    return status;
}

static ferry_status read_words(embedding *job, command_line *line)
{
    while (line_continues(line))
        if (!line_take_output(line, &job->output) && !line_take_option(line, "--depfile", &job->depfile) &&
            !line_take_option(line, "--name", &job->name) && !source_take(&job->code, line))
            line_refuse(line);
    if (line->status != FERRY_OK)
        return line->status;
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

static ferry_status embed(command_line *line)
{
    embedding job = {0};
    ferry_status status = read_words(&job, line);
    if (status == FERRY_OK) {
        job.bundle = ferry_bundle_create(job.code.path, job.code.options);
        if (!job.bundle)
            status = ferry_last_status();
    }
    if (job.bundle) {
        if (*job.bundle->log)
            fprintf(stderr, "ferry embed: warning: the build fails if its #if reaches one of these:\n%s",
                    job.bundle->log);
        status = job.output ? save(&job) : write_header(stdout, &job);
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
