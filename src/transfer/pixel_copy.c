/* The public copies of images: their checks. */
#include "base/numbers.h"
#include "memory/image.h"
#include "transfer/copy_record.h"

/* One end as the user gave it. */
typedef struct {
    const char *name;
    const char *member;
    const void *pointer;
    access_mode access;
    size_t origin[3];
    const ferry_image_info *image; /* NULL for memory */
    copy_end found;
} given_end;

static ferry_status identify(ferry_site site, given_end *end)
{
    if (!end->pointer)
        return error_null(site, "%s", end->name);
    if (!is_image(end->pointer))
        return FERRY_OK;
    const image_state *image = image_locate(end->pointer, end->access, &end->found.range);
    if (!image)
        return error_prefix("%s: ", end->name);
    end->image = &image->info;
    return FERRY_OK;
}

/* Returns the image at either end; NULL, with the error set, if the ends do not go together. */
static const ferry_image_info *identify_ends(ferry_site site, const ferry_copy_pixels_options *copy, given_end *ends)
{
    ends[TO] = (given_end){"the copy's destination", "to", copy->to, ACCESS_WRITE,
                           .origin = {copy->to_x, copy->to_y, copy->to_z}};
    ends[FROM] = (given_end){"the copy's source", "from", copy->from, ACCESS_READ,
                             .origin = {copy->from_x, copy->from_y, copy->from_z}};
    if (identify(site, &ends[TO]) != FERRY_OK || identify(site, &ends[FROM]) != FERRY_OK)
        return NULL;
    const ferry_image_info *to = ends[TO].image;
    const ferry_image_info *from = ends[FROM].image;
    if (!to && !from)
        error_set(FERRY_ERR_INVALID, "neither end of the copy is an image. Call ferry_copy_strided.");
    else if (to && from && (to->channels != from->channels || to->type != from->type))
        error_set(FERRY_ERR_INVALID, "%s has another format than %s, and a copy converts nothing. Launch a kernel.",
                  image_name(copy->to).text, image_name(copy->from).text);
    else if (to && from && (copy->row_pitch || copy->slice_pitch))
        error_set(FERRY_ERR_INVALID, "a copy between images has no pitches. Leave out row_pitch and slice_pitch.");
    else
        return to ? to : from;
    return NULL;
}

static ferry_status place_in_image(given_end *end, const size_t *region)
{
    const ferry_image_info *image = end->image;
    const size_t *origin = end->origin;
    const size_t sides[] = {image->width, image->height, image->depth};
    for (size_t axis = 0; axis < 3; axis++) {
        if (capped_sum(origin[axis], region[axis]) > sides[axis])
            return error_set(FERRY_ERR_INVALID,
                             "%s: %zu x %zu x %zu pixels at (%zu, %zu, %zu) leave %s. A region counts pixels.",
                             end->name, region[0], region[1], region[2], origin[0], origin[1], origin[2],
                             image_name(end->pointer).text);
    }
    copy_end *place = &end->found;
    place->pitch = packed_pitches((extent){image->width * image->pixel_bytes, image->height, image->depth});
    const size_t skipped =
        origin[0] * image->pixel_bytes + origin[1] * place->pitch.row + origin[2] * place->pitch.slice;
    const extent shape = {region[0] * image->pixel_bytes, region[1], region[2]};
    place->range = range_part(place->range, skipped, extent_span(shape, place->pitch));
    place->is_image = image->dimensions > 1;
    return FERRY_OK;
}

static ferry_status place_in_memory(ferry_site site, const ferry_copy_pixels_options *copy, given_end *end,
                                    extent shape)
{
    if (end->origin[0] || end->origin[1] || end->origin[2])
        return error_set(FERRY_ERR_INVALID, "%s is memory, so %s_x, %s_y and %s_z do not apply. Move the pointer.",
                         end->name, end->member, end->member, end->member);
    copy_end *place = &end->found;
    place->pitch = (pitches){copy->row_pitch, copy->slice_pitch};
    if (copy_complete_pitches("", shape, &place->pitch) != FERRY_OK)
        return FERRY_ERR_INVALID;
    return copy_locate_end(site, end->access, end->pointer, shape, place);
}

static ferry_status check_apart(const given_end *ends, const size_t *region)
{
    bool overlap = ends[TO].pointer == ends[FROM].pointer;
    for (size_t axis = 0; axis < 3; axis++)
        overlap &= ranges_overlap(ends[TO].origin[axis], region[axis], ends[FROM].origin[axis], region[axis]);
    if (!overlap)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID, "the copy's two regions of %s overlap. Copy through a second image.",
                     image_name(ends[TO].pointer).text);
}

static ferry_status copy_region(ferry_site site, ferry_stream *stream, const ferry_copy_pixels_options *copy,
                                given_end *ends, const size_t *region)
{
    const size_t pixel_bytes = (ends[TO].image ? ends[TO].image : ends[FROM].image)->pixel_bytes;
    for (size_t end = 0; end < ENDS; end++) {
        if (ends[end].image && place_in_image(&ends[end], region) != FERRY_OK)
            return stream_refuse(site, stream);
    }
    const extent shape = {region[0] * pixel_bytes, region[1], region[2]};
    for (size_t end = 0; end < ENDS; end++) {
        if (!ends[end].image && place_in_memory(site, copy, &ends[end], shape) != FERRY_OK)
            return stream_refuse(site, stream);
    }
    if (check_apart(ends, region) != FERRY_OK)
        return stream_refuse(site, stream);

    const copy_end *to = &ends[TO].found;
    const copy_end *from = &ends[FROM].found;
    if (to->is_image || from->is_image)
        return pixels_queue(site, stream, to, from, shape, pixel_bytes);
    return copy_queue(site, stream, (void *)to->range.address, *to, from->range.address, *from, shape);
}

static bool is_1d(const given_end *end)
{
    return end->image && end->image->dimensions == 1;
}

ferry_status ferry_copy_pixels_at(ferry_site site, ferry_stream *stream, const ferry_copy_pixels_options *copy)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    ferry_copy_pixels_options full;
    if (ferry_read_options_at(site, &full, sizeof full, copy) != FERRY_OK)
        return stream_refuse(site, stream);
    if (full.width == 0)
        return stream_status(site, stream);

    given_end ends[ENDS];
    if (!identify_ends(site, &full, ends))
        return stream_refuse(site, stream);
    if (full.height == 0 && !is_1d(&ends[TO]) && !is_1d(&ends[FROM]))
        return stream_status(site, stream);
    if (full.depth == FERRY_ZERO) {
        error_set(FERRY_ERR_INVALID, ".depth was computed as 0. Give 1 for a 2D copy, or skip an empty one.");
        return stream_refuse(site, stream);
    }
    const size_t region[] = {full.width, larger(full.height, 1), larger(full.depth, 1)};
    return copy_region(site, stream, &full, ends, region);
}

static ferry_status check_whole(const given_end *ends, size_t bytes)
{
    const ferry_image_info *to = ends[TO].image;
    const ferry_image_info *from = ends[FROM].image;
    if (to && from && (to->width != from->width || to->height != from->height || to->depth != from->depth))
        return error_set(FERRY_ERR_INVALID, "%s has another size than %s. Copy a region with ferry_copy_pixels.",
                         image_name(ends[TO].pointer).text, image_name(ends[FROM].pointer).text);
    const given_end *end = &ends[to ? TO : FROM];
    if (bytes == end->image->bytes)
        return FERRY_OK;
    return error_set(FERRY_ERR_INVALID,
                     "the copy has %zu bytes, and %s has %zu, at %zu a pixel. Copy all of it, or a region with "
                     "ferry_copy_pixels.",
                     bytes, image_name(end->pointer).text, end->image->bytes, end->image->pixel_bytes);
}

ferry_status pixels_copy_whole(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes)
{
    const ferry_copy_pixels_options copy = {.to = to, .from = from};
    given_end ends[ENDS];
    const ferry_image_info *image = identify_ends(site, &copy, ends);
    if (!image || check_whole(ends, bytes) != FERRY_OK)
        return stream_refuse(site, stream);
    const size_t region[] = {image->width, image->height, image->depth};
    return copy_region(site, stream, &copy, ends, region);
}
