#include "roll.h"

#include "base/text.h"
#include "device/device.h"
#include "program/kernel.h"
#include "source/embedded.h"

#include <ferry.h>

#include <stdio.h>
#include <string.h>

/* Lists of words: each FILE and FILE:KERNEL. */
static text built, launched, copying;

static void note(text *words, const char *file, const char *kernel)
{
    char word[256];
    snprintf(word, sizeof word, "%s%s%s", file, kernel ? ":" : "", kernel ? kernel : "");
    if (!text_has_word(text_view(words), word))
        text_format(words, "%s ", word);
}

/* The linker sends the library's calls here. It asks for a kernel only to launch it, as does kernels.c. */
ferry_kernel *real_get(ferry_site site, ferry_program *program, const char *name) __asm__("__real_ferry_kernel_get_at");
ferry_kernel *spy_get(ferry_site site, ferry_program *program, const char *name) __asm__("__wrap_ferry_kernel_get_at");

ferry_kernel *spy_get(ferry_site site, ferry_program *program, const char *name)
{
    const ferry_program_info *info = program ? ferry_program_describe(program) : NULL;
    if (info) {
        for (size_t i = 0; i < info->kernel_count; i++) {
            const ferry_kernel *kernel = info->kernels[i];
            note(&built, info->name, kernel->info.name);
            if (kernel->signature->traits.may_drop_const && kernel->device->info.kind == FERRY_CPU)
                note(&copying, info->name, kernel->info.name);
        }
        note(&launched, info->name, NULL);
        note(&launched, info->name, name);
    }
    return real_get(site, program, name);
}

size_t roll_report_absent(void)
{
    static const char folder[] = "kernels/";
    /* These are inline PTX from end to end, which no simulator runs. */
    static const char only_for_nvidia[] = "gemm_hopper.cl gemm_warps.cl";
    for (const ferry_header *file = embedded_files; file->name; file++) {
        if (strncmp(file->name, folder, strlen(folder)) == 0 && strstr(file->name, ".cl") &&
            !text_has_word(only_for_nvidia, file->name + strlen(folder)))
            note(&built, file->name + strlen(folder), NULL);
    }
    size_t absent = 0;
    char *rest = built.characters;
    for (const char *word = strsep(&rest, " "); word && *word; word = strsep(&rest, " ")) {
        if (!text_has_word(text_view(&launched), word)) {
            fprintf(stderr, "never launched: %s\n", word);
            absent++;
        }
    }
    if (copying.length > 0) {
        fprintf(stderr, "may drop const, and so would get a copy of each input: %s\n", text_view(&copying));
        absent++;
    }
    text_free(&copying);
    text_free(&built);
    text_free(&launched);
    return absent;
}
