#include "driver/retarget.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Older assemblers count a tensor map's strides in other units. This release of the driver came with PTX 8.6. */
    FIRST_DRIVER = 565,
    FIRST_PTX = 86
};

size_t retarget_local_bytes(const ferry_device_info *info)
{
    size_t release = 0;
    const bool is_recent = text_read_size(&(const char *){info->driver_version}, &release) && release >= FIRST_DRIVER;
    /* A block may have 227 KiB, of which the driver takes a little. */
    return info->ptx_architecture == 90 && is_recent ? 226 * KIB : 0;
}

bool retarget_is_wanted(driver_compiler with, const char *code)
{
    return with.hardware->info.extended_local_bytes > 0 && strstr(code, "#define FERRY_SM_90A_ ") != NULL;
}

static bool skip(const char **at, const char *words)
{
    const bool is_there = strncmp(*at, words, strlen(words)) == 0;
    *at += is_there ? strlen(words) : 0;
    return is_there;
}

bool retarget_text(const char *ptx, text *changed)
{
    bool has_version = false;
    bool has_target = false;
    while (*ptx) {
        size_t major = 0;
        size_t minor = 0;
        ptx += strspn(ptx, " \t");
        if (skip(&ptx, ".version ") && text_read_size(&ptx, &major) && skip(&ptx, ".") &&
            text_read_size(&ptx, &minor)) {
            const size_t version = larger(10 * major + minor, FIRST_PTX);
            text_format(changed, ".version %zu.%zu", version / 10, version % 10);
            has_version = true;
        } else if (skip(&ptx, ".target sm_90")) {
            text_add(changed, ".target sm_90a");
            has_target = strchr(", \r\n", *ptx) != NULL;
        }
        (void)skip(&ptx, "//sm_90a ");
        const size_t length = strcspn(ptx, "\n");
        const size_t with_end = length + (ptx[length] == '\n');
        text_add_bytes(changed, ptx, with_end);
        ptx += with_end;
    }
    return has_version && has_target;
}

ferry_status retarget_program(driver_compiler with, cl_program *program, text *log)
{
    size_t bytes = 0;
    char *binary = driver_binary_of(*program, &bytes);
    text given = {0};
    text changed = {0};
    if (binary)
        text_add_bytes(&given, binary, bytes);
    const bool is_ptx = retarget_text(text_view(&given), &changed);
    free(binary);
    driver_release_program(*program);
    *program = NULL;
    ferry_status status;
    if (given.failed || changed.failed) {
        status = error_out_of_host_memory();
    } else if (is_ptx) {
        status = driver_compile_binary(with, (byte_span){changed.characters, changed.length + 1}, program, log);
    } else {
        text_add(log, "Its binary is not PTX for sm_90.");
        status = error_set(FERRY_ERR_BUILD, "the source does not compile");
    }
    text_free(&given);
    text_free(&changed);
    return status;
}
