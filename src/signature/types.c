#include "signature/types.h"

#include "base/numbers.h"

#include <string.h>

void type_set_number(ferry_parameter *shape, ferry_type type, unsigned lanes)
{
    shape->type = type;
    shape->lanes = lanes;
    shape->bytes = ferry_type_size(type) * (lanes == 3 ? 4 : lanes);
}

/* 0 for what is no vector's ending. */
static unsigned lanes_of(const char *ending, size_t length)
{
    if (length == 0)
        return 1;
    if (length == 1 && strchr("2348", *ending))
        return (unsigned)(*ending - '0');
    return length == 2 && memcmp(ending, "16", 2) == 0 ? 16 : 0;
}

bool type_read_name(ferry_parameter *shape, const char *name, size_t length)
{
    for (ferry_type type = FERRY_UNTYPED; type <= FERRY_F16; type++) {
        const char *stem = ferry_type_name(type);
        const size_t stem_length = strlen(stem);
        if (length < stem_length || memcmp(name, stem, stem_length) != 0)
            continue;
        const unsigned lanes = lanes_of(name + stem_length, length - stem_length);
        if (lanes == 1 || (lanes > 1 && type != FERRY_UNTYPED)) {
            type_set_number(shape, type, lanes);
            return true;
        }
    }
    return false;
}

bool type_read_handle(ferry_parameter *shape, const char *name)
{
    static const struct {
        const char *name;
        ferry_parameter_kind kind;
        unsigned dimensions;
    } handles[] = {
        {"image1d_buffer_t", FERRY_PARAMETER_IMAGE, 1}, {"image2d_t", FERRY_PARAMETER_IMAGE, 2},
        {"image3d_t", FERRY_PARAMETER_IMAGE, 3},        {"sampler_t", FERRY_PARAMETER_SAMPLER, 0},
        {"image1d_t", FERRY_PARAMETER_OPAQUE, 0},       {"image1d_array_t", FERRY_PARAMETER_OPAQUE, 0},
        {"image2d_array_t", FERRY_PARAMETER_OPAQUE, 0}, {"image2d_array_depth_t", FERRY_PARAMETER_OPAQUE, 0},
        {"image2d_depth_t", FERRY_PARAMETER_OPAQUE, 0}, {"queue_t", FERRY_PARAMETER_OPAQUE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        if (strcmp(name, handles[i].name) == 0) {
            shape->kind = handles[i].kind;
            shape->image_dimensions = handles[i].dimensions;
            return true;
        }
    }
    return false;
}
