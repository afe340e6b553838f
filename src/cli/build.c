/* ferry build */
#include "command.h"
#include "source.h"

static void print_kernel(const ferry_kernel_info *kernel)
{
    printf("kernel void %s(", kernel->name);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        printf("%s%s", i > 0 ? ", " : "", kernel->parameters[i]->declaration);
    puts(")");

    const size_t *block = kernel->required_block;
    if (block[0] > 0)
        printf("    blocks of exactly %zu,%zu,%zu threads", block[0], block[1], block[2]);
    else
        printf("    blocks of up to %zu threads", kernel->max_block_threads);
    if (kernel->local_memory_bytes > 0)
        printf(", %s of local memory", byte_count(kernel->local_memory_bytes).text);
    putchar('\n');
}

static void print_program(const source *code)
{
    const ferry_program_info *program = ferry_program_describe(code->program);
    printf("%s: %zu kernel%s for %s\n", code->path, program->kernel_count, program->kernel_count == 1 ? "" : "s",
           ferry_device_describe(code->device)->name);
    for (size_t i = 0; i < program->kernel_count; i++)
        print_kernel(ferry_kernel_describe(program->kernels[i]));
}

static ferry_status build_file(int argc, char **argv)
{
    source code = {0};
    const command_option options[] = {SOURCE_OPTIONS(&code)};
    ferry_status status = command_line_read(argc, argv, options, COUNT_OF(options));
    if (status == FERRY_OK)
        status = source_build(&code);
    if (status == FERRY_OK)
        print_program(&code);
    return source_close(&code, status);
}

const command build_command = {
    .name = "build",
    .summary = "compile a .cl file and show its errors, or its kernels",
    .synopsis = "FILE.cl [OPTION...]",
    .help = "Compiles FILE.cl for a device. Prints the compiler's errors and exits with 1, or prints each\n"
            "kernel's signature and limits.\n"
            "\n" SOURCE_OPTIONS_HELP,
    .run = build_file,
};
