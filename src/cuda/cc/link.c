#include "link.h"

#include "base/text.h"
#include "device_code.h"
#include "tools.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PARTS_SECTION "__nv_relfatbin" /* clang's choice */
#define LINKED_SECTION ".ferry.cuda.linked"
#define PART_MAGIC "FerryBC"

typedef struct {
    char magic[8];
    uint64_t bytes;
} part_header;

void write_relocatable_part(const char *bitcode_file, const char *path)
{
    size_t bytes = 0;
    const char *bitcode = read_file(bitcode_file, &bytes);
    char *part = allocate_forever(sizeof(part_header) + bytes);
    memcpy(part, &(part_header){PART_MAGIC, bytes}, sizeof(part_header));
    memcpy(part + sizeof(part_header), bitcode, bytes);
    write_file(path, part, sizeof(part_header) + bytes);
}

/* Zeros pad the parts to their alignment. */
static string_list write_parts(const char *next, const char *end, const char *linked)
{
    string_list files = {0};
    while (next < end) {
        part_header header = {0};
        if (*next == '\0') {
            next++;
            continue;
        }
        if ((size_t)(end - next) >= sizeof header)
            memcpy(&header, next, sizeof header);
        next += sizeof header;
        if (memcmp(header.magic, PART_MAGIC, sizeof header.magic) != 0 || header.bytes > (size_t)(end - next))
            quit(EXIT_FAILURE, "an object holds device code from another compiler. Compile it again with ferry cc.");
        string_list_add(&files, intermediate_file(linked, "part.bc"));
        write_file(files.each[files.count - 1], next, header.bytes);
        next += header.bytes;
    }
    return files;
}

/* The bitcode files of a linked file's relocatable parts; none if it has had its device code linked already. */
static string_list unlinked_parts(const char *linked)
{
    LLVMMemoryBufferRef contents = NULL;
    char *reason = NULL;
    LLVMBinaryRef binary = LLVMCreateMemoryBufferWithContentsOfFile(linked, &contents, &reason)
                               ? NULL
                               : LLVMCreateBinary(contents, NULL, &reason);
    if (!binary)
        quit(EXIT_FAILURE, "cannot read %s: %s", linked, reason);
    string_list files = {0};
    bool is_linked = false;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !LLVMObjectFileIsSectionIteratorAtEnd(binary, section); LLVMMoveToNextSection(section)) {
        const char *name = LLVMGetSectionName(section);
        is_linked |= name && strcmp(name, LINKED_SECTION) == 0;
        if (name && strcmp(name, PARTS_SECTION) == 0) {
            const char *start = LLVMGetSectionContents(section);
            files = write_parts(start, start + LLVMGetSectionSize(section), linked);
        }
    }
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(contents);
    return is_linked ? (string_list){0} : files;
}

/* An object with the image, and the function by which each part's constructor registers its kernels. */
static void write_linked_object(string_list parts, const char *output)
{
    static const char registration[] =
        "};\n"
        "static const struct { int magic, version; const void *image, *unused; } wrapper = {0, 0, image};\n"
        "void **__cudaRegisterFatBinary(const void *);\n"
        "__attribute__((visibility(\"hidden\"))) void ferry_cuda_register_part(void (*announce)(void **)) {\n"
        "    static void **module;\n"
        "    announce(module ? module : (module = __cudaRegisterFatBinary(&wrapper)));\n"
        "}\n";
    text source = {0};
    if (parts.count > 0) {
        const char *image = intermediate_file(output, "image");
        size_t bytes = 0;
        write_image(parts, image);
        const unsigned char *contents = (const unsigned char *)read_file(image, &bytes);
        text_add(&source, "__attribute__((aligned(8), section(\"" LINKED_SECTION "\")))\n"
                          "static const unsigned char image[] = {");
        for (size_t i = 0; i < bytes; i++)
            text_format(&source, i % 32 == 0 ? "\n%u," : "%u,", contents[i]);
        text_add(&source, registration);
    }
    if (source.failed)
        quit(EXIT_FAILURE, "out of memory");
    const char *path = intermediate_file(output, "linked.c");
    write_file(path, text_view(&source), source.length);
    text_free(&source);
    string_list line = {0};
    string_list_add(&line, toolchain_find()->clang, "-w", "-fPIC", "-c", path, "-o", output);
    run_tool(line);
}

void link_device_code(string_list objects, const char *output)
{
    const char *whole = intermediate_file(output, "whole.o");
    string_list line = {0};
    string_list_add(&line, toolchain_find()->clang, "-r", "-nostdlib", "-o", whole,
                    "-Wl,--whole-archive,--allow-multiple-definition");
    for (size_t i = 0; i < objects.count; i++)
        if (!strstr(base_name(objects.each[i]), ".so"))
            string_list_add(&line, objects.each[i]);
    run_tool(line);
    write_linked_object(unlinked_parts(whole), output);
}

/* A shared library stays loaded, since messages point to the names of its files. */
static void run_linker(const options *given, string_list objects, const char *output)
{
    const toolchain *tools = toolchain_find();
    string_list line = {0};
    if (given->host_compiler)
        string_list_add(&line, given->host_compiler);
    else
        string_list_add(&line, tools->clang, "--driver-mode=g++", "-w", "-Qunused-arguments");
    string_list_join(&line, given->host_flags);
    string_list_add(&line, "-o", output);
    string_list_join(&line, objects);
    string_list_join(&line, given->link_flags);
    if (given->is_shared)
        string_list_add(&line, "-Wl,-z,nodelete");
    string_list_add(&line, "-L", tools->cuda_library_folder, "-L", tools->ferry_library_folder, "-Xlinker", "-rpath",
                    "-Xlinker", formatted("%s:%s", tools->cuda_library_folder, tools->ferry_library_folder),
                    "-Wl,--as-needed", "-lferry-cuda", "-lferry", "-lstdc++", "-lm", "-pthread");
    run_tool(line);
}

static const char *unfinished_output;

static void remove_unfinished_output(void)
{
    if (unfinished_output)
        remove(unfinished_output);
}

void link_program(const options *given, string_list objects, const char *output)
{
    run_linker(given, objects, output);
    if (!is_regular_file(output))
        return;
    /* make would take the first run's output for a finished program. */
    unfinished_output = output;
    (void)atexit(remove_unfinished_output);
    const string_list parts = unlinked_parts(output);
    if (parts.count > 0) {
        const char *device_code = intermediate_file(output, "linked.o");
        write_linked_object(parts, device_code);
        string_list_add(&objects, device_code);
        run_linker(given, objects, output);
    }
    unfinished_output = NULL;
}

void make_archive(string_list objects, const char *output)
{
    string_list line = {0};
    if (is_regular_file(output))
        remove(output);
    string_list_add(&line, "ar", "qcs", "--", output);
    string_list_join(&line, objects);
    run_tool(line);
}
