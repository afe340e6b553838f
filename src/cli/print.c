#include "print.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

os_words format_text(const char *format, ...)
{
    os_words made;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.text, sizeof made.text, format, arguments);
    va_end(arguments);
    return made;
}

void print_indented(const char *words, int indent)
{
    for (; *words; words++) {
        if (*words != '\n')
            putchar((unsigned char)*words < ' ' || *words == '\x7f' ? '?' : *words);
        else if (words[1])
            printf("\n%*s", indent, "");
    }
    putchar('\n');
    fflush(stdout);
}

void describe_environment(void (*print)(const char *label, const char *words))
{
    static const char *const variables[] = {
        "FERRY_DEVICE",         "FERRY_OPENCL_LIBRARY",
        "FERRY_CACHE_DIR",      "FERRY_MEMORY_LIMIT",
        "FERRY_DISCRETE",       "FERRY_LIMITS",
        "FERRY_COPY_THREADS",   "FERRY_EXPLICIT_ACCESS",
        "FERRY_CHECK",          "FERRY_FAMILY",
        "FERRY_TUNING",         "FERRY_TRACE",
        "FERRY_PROFILE",        "FERRY_LOG",
        "OCL_ICD_VENDORS",      "OCL_ICD_FILENAMES",
        "OPENCL_VENDOR_PATH",   "RUSTICL_ENABLE",
        "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
        "GPU_DEVICE_ORDINAL",   "ZE_AFFINITY_MASK",
        "POCL_DEVICES",
    };
    print("version", format_text("Ferry %s on %s", ferry_version(), os_system_name().text).text);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value)
            print("variable", format_text("%s=%s", variables[i], value).text);
    }
}
