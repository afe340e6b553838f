#include "device_code.h"

#include "base/numbers.h"
#include "base/text.h"
#include "cuda/image.h"
#include "cuda/translate/translate.h"
#include "tools.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    text bytes;
    text pointers; /* their offsets, as uint64_t */
} image_writer;

static cuda_translation translate(string_list bitcode_files)
{
    cuda_translation made =
        cuda_translate(&(cuda_translation_request){.bitcode_files = bitcode_files.each,
                                                   .file_count = bitcode_files.count,
                                                   .header_folder = toolchain_find()->cuda_headers});
    if (made.errors) {
        fputs(made.errors, stderr);
        cuda_translation_free(&made);
        exit(EXIT_FAILURE);
    }
    return made;
}

static size_t append(image_writer *image, const void *data, size_t bytes)
{
    const size_t start = image->bytes.length;
    text_add_bytes(&image->bytes, data, bytes);
    text_add_bytes(&image->bytes, (const char[8]){0}, round_up(bytes, 8) - bytes);
    if (image->bytes.failed || image->pointers.failed)
        quit(EXIT_FAILURE, "out of memory");
    return start;
}

/* Appends what the pointer at `place` points to, and puts the copy's offset in its stead. */
static size_t follow(image_writer *image, uint64_t place, size_t bytes)
{
    const void *target = NULL;
    memcpy((void *)&target, image->bytes.characters + place, sizeof target);
    if (!target)
        return 0;
    text_add_bytes(&image->pointers, (const char *)&place, sizeof place);
    const uint64_t offset = append(image, target, bytes);
    memcpy(image->bytes.characters + place, &offset, sizeof offset);
    return offset;
}

/* For the copy at `at` of the struct `original`. */
#define PLACE_OF(at, original, member) ((at) + offsetof(__typeof__(*(original)), member))
#define FOLLOW_ARRAY(image, at, original, member, count) \
    follow(image, PLACE_OF(at, original, member), (original)->count * sizeof *(original)->member)
#define FOLLOW_TEXT(image, at, original, member) \
    follow(image, PLACE_OF(at, original, member), (original)->member ? strlen((original)->member) + 1 : 0)

static void add_module(image_writer *image, size_t at, const cuda_module *module)
{
    FOLLOW_TEXT(image, at, module, prelude);
    FOLLOW_ARRAY(image, at, module, relocations, relocation_count);
    size_t next = FOLLOW_ARRAY(image, at, module, kernels, kernel_count);
    for (size_t i = 0; i < module->kernel_count; i++, next += sizeof(cuda_kernel)) {
        const cuda_kernel *kernel = &module->kernels[i];
        FOLLOW_TEXT(image, next, kernel, symbol);
        FOLLOW_TEXT(image, next, kernel, name);
        FOLLOW_TEXT(image, next, kernel, source);
        FOLLOW_TEXT(image, next, kernel, file);
        FOLLOW_ARRAY(image, next, kernel, parameters, parameter_count);
        FOLLOW_ARRAY(image, next, kernel, arguments, argument_count);
    }
    next = FOLLOW_ARRAY(image, at, module, variables, variable_count);
    for (size_t i = 0; i < module->variable_count; i++, next += sizeof(cuda_variable)) {
        FOLLOW_TEXT(image, next, &module->variables[i], symbol);
        FOLLOW_ARRAY(image, next, &module->variables[i], initial, bytes);
    }
}

void write_image(string_list bitcode_files, const char *path)
{
    cuda_translation made = translate(bitcode_files);
    image_writer image = {0};
    append(&image, &(cuda_image){.magic = CUDA_IMAGE_MAGIC, .version = CUDA_IMAGE_VERSION, .module = made.module},
           sizeof(cuda_image));
    add_module(&image, offsetof(cuda_image, module), &made.module);
    const uint64_t sizes[] = {image.bytes.length, image.pointers.length / sizeof(uint64_t)};
    memcpy(image.bytes.characters + offsetof(cuda_image, bytes), sizes, sizeof sizes);
    append(&image, text_view(&image.pointers), image.pointers.length);
    write_file(path, image.bytes.characters, image.bytes.length);
    text_free(&image.bytes);
    text_free(&image.pointers);
    cuda_translation_free(&made);
}

void write_opencl(string_list bitcode_files, const char *path)
{
    cuda_translation made = translate(bitcode_files);
    text source = {0};
    text_add(&source, made.module.prelude ? made.module.prelude : "");
    for (size_t i = 0; i < made.module.kernel_count; i++)
        text_add(&source, made.module.kernels[i].source);
    if (source.failed)
        quit(EXIT_FAILURE, "out of memory");
    write_file(path, text_view(&source), source.length);
    text_free(&source);
    cuda_translation_free(&made);
}
