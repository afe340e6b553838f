/* What other languages call in place of the headers' inline functions, variadic functions and macro constants. */

/* This turns the headers' inline functions into exported definitions, so each has one body. They have no prototypes. */
#define FERRY_API_INLINE_ FERRY_API
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#include <ferry.h>

#include <string.h>

ferry_status ferry_set_error_text_at(ferry_site site, ferry_status status, const char *text)
{
    return ferry_set_error_at(site, status, "%s", text ? text : "failed");
}

ferry_status ferry_fail_text_at(ferry_site site, ferry_stream *stream, ferry_status status, const char *text)
{
    return ferry_fail_at(site, stream, status, "%s", text ? text : "failed");
}

/* clang-format off */
#define CONSTANT(name) {#name, name}
/* clang-format on */

static const struct {
    const char *name;
    uint64_t value;
} constants[] = {
    CONSTANT(FERRY_CURVE_POINTS),   CONSTANT(FERRY_MAX_ARGUMENTS),      CONSTANT(FERRY_MAX_ARRAYS),
    CONSTANT(FERRY_MAX_FILL_VALUE), CONSTANT(FERRY_MAX_INPUTS),         CONSTANT(FERRY_MAX_MEMBERS),
    CONSTANT(FERRY_MAX_OUTPUTS),    CONSTANT(FERRY_MAX_PIPELINE_DEPTH), CONSTANT(FERRY_MAX_TUNED_PARAMETERS),
    CONSTANT(FERRY_NO_INDEX),       CONSTANT(FERRY_QUEUE_DEPTH),        CONSTANT(FERRY_REFUSED_TYPE),
    CONSTANT(FERRY_ZERO),
};

uint64_t ferry_constant(const char *name)
{
    for (size_t i = 0; name && i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(name, constants[i].name) == 0)
            return constants[i].value;
    }
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_INVALID, "Ferry %s has no macro constant named '%s'.", ferry_version(),
                       name ? name : "");
    return 0;
}
