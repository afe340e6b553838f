/* The header is a Python literal: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
 * For records, descr is a list of fields: [('id', '<i4'), ('', '|V4'), ('position', '<f8', (3,))] */
#include "npy_header.h"

#include <ctype.h>
#include <string.h>

typedef struct scanner {
    const char *text;
    size_t length;
    size_t at;
    bool foreign_order;
    const char *problem;   /* if more can be said than that the header is damaged */
    char *rewritten;       /* `text` again, while planning swaps */
    unsigned char *widths; /* while planning swaps */
} scanner;

/* The inside of a string literal. */
typedef struct span {
    size_t start;
    size_t end;
} span;

/* The next character that is not a space, or 0 at the end. */
static char peek(scanner *scan)
{
    while (scan->at < scan->length && isspace((unsigned char)scan->text[scan->at]))
        scan->at++;
    if (scan->at == scan->length)
        return '\0';
    return scan->text[scan->at];
}

static bool take(scanner *scan, const char *word)
{
    const size_t length = strlen(word);
    if (peek(scan) == '\0' || scan->length - scan->at < length || memcmp(scan->text + scan->at, word, length) != 0)
        return false;
    scan->at += length;
    return true;
}

/* After an item there is a comma, or the closing bracket, which is left for the caller. */
static bool end_item(scanner *scan, char closing)
{
    return take(scan, ",") || peek(scan) == closing;
}

static bool take_string(scanner *scan, span *inside)
{
    take(scan, "u"); /* Python 2 */
    const char quote = peek(scan);
    if (quote != '\'' && quote != '"')
        return false;
    size_t end = scan->at + 1;
    while (end < scan->length && scan->text[end] != quote && scan->text[end] != '\0')
        end += scan->text[end] == '\\' && end + 1 < scan->length && scan->text[end + 1] != '\0' ? 2 : 1;
    if (end >= scan->length || scan->text[end] != quote)
        return false;
    *inside = (span){scan->at + 1, end};
    scan->at = end + 1;
    return true;
}

static bool take_size(scanner *scan, size_t *size)
{
    if (!isdigit((unsigned char)peek(scan)))
        return false;
    for (*size = 0; scan->at < scan->length && isdigit((unsigned char)scan->text[scan->at]); scan->at++)
        if (__builtin_mul_overflow(*size, 10, size) || __builtin_add_overflow(*size, scan->text[scan->at] - '0', size))
            return false;
    take(scan, "L"); /* Python 2 */
    return true;
}

static bool take_shape(scanner *scan, array_shape *shape)
{
    if (!take(scan, "("))
        return false;
    for (shape->axes = 0; !take(scan, ")"); shape->axes++)
        if (shape->axes == ARRAY_MAX_AXES || !take_size(scan, &shape->lengths[shape->axes]) || !end_item(scan, ')'))
            return false;
    return true;
}

/* The bytes in each of the numbers that a type is made of; 0 if NumPy has no such type. */
static size_t number_width(dtype type)
{
    const size_t bytes = type.bytes;
    const bool is_word = bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8;
    switch (type.kind) {
    case DTYPE_BOOL:
        return bytes == 1;
    case DTYPE_RECORD:
    case DTYPE_BYTES:
        return 1;
    case DTYPE_UNICODE:
        return 4;
    case DTYPE_SIGNED:
    case DTYPE_UNSIGNED:
    case DTYPE_DATE:
    case DTYPE_DURATION:
        return is_word ? bytes : 0;
    case DTYPE_REAL:
        return (is_word && bytes > 1) || bytes == 12 || bytes == 16 ? bytes : 0;
    case DTYPE_COMPLEX:
        return bytes == 8 || bytes == 16 || bytes == 24 || bytes == 32 ? bytes / 2 : 0;
    }
    return 0;
}

/* Such as <f4, |S10 or >M8[ns], without its byte order. */
static bool read_type_code(scanner code, dtype *type)
{
    type->kind = (dtype_kind)(unsigned char)peek(&code);
    if (code.at == code.length)
        return false;
    code.at++;
    if (!take_size(&code, &type->bytes))
        return false;
    if (type->kind == DTYPE_UNICODE && __builtin_mul_overflow(type->bytes, 4, &type->bytes))
        return false;
    const bool has_unit = (type->kind == DTYPE_DATE || type->kind == DTYPE_DURATION) && take(&code, "[");
    return (has_unit || code.at == code.length) && number_width(*type) > 0;
}

static bool take_plain_type(scanner *scan, size_t offset, dtype *type)
{
    span inside;
    if (!take_string(scan, &inside))
        return false;
    scanner code = {.text = scan->text, .length = inside.end, .at = inside.start};
    const bool foreign = take(&code, NPY_HOST_ORDER == '<' ? ">" : "<");
    if (!foreign && !take(&code, NPY_HOST_ORDER == '<' ? "<" : ">") && !take(&code, "|"))
        take(&code, "=");
    if (!read_type_code(code, type)) {
        scan->problem = peek(&code) == 'O' ? "it holds pickled Python objects, not numbers"
                                           : "its header names a dtype that NumPy does not write";
        return false;
    }
    if (foreign) {
        const size_t width = number_width(*type);
        scan->foreign_order = true;
        if (scan->rewritten)
            scan->rewritten[code.at - 1] = NPY_HOST_ORDER;
        for (size_t at = 0; scan->widths && at < type->bytes; at += width)
            scan->widths[offset + at] = (unsigned char)width;
    }
    return true;
}

/* 'name' or ('title', 'name') */
static bool skip_field_name(scanner *scan)
{
    span name;
    if (!take(scan, "("))
        return take_string(scan, &name);
    return take_string(scan, &name) && take(scan, ",") && take_string(scan, &name) && take(scan, ")");
}

static bool take_type(scanner *scan, unsigned depth, size_t offset, dtype *type);

/* (name, type) or (name, type, shape) */
static bool take_field(scanner *scan, unsigned depth, size_t offset, size_t *bytes)
{
    if (!take(scan, "(") || !skip_field_name(scan) || !take(scan, ","))
        return false;

    /* The shape comes last, and a field of no elements has no room for a plan: so first read without planning. */
    scanner planner = *scan;
    scan->widths = NULL;
    dtype type;
    array_shape shape = {0};
    if (!take_type(scan, depth, offset, &type) || !end_item(scan, ')'))
        return false;
    if (peek(scan) == '(' && (!take_shape(scan, &shape) || !end_item(scan, ')')))
        return false;
    if (!take(scan, ")") || !shape_bytes(&shape, type.bytes, bytes))
        return false;

    scan->widths = planner.widths;
    if (planner.widths && *bytes > 0 && take_type(&planner, depth, offset, &type))
        for (size_t at = type.bytes; at < *bytes; at += type.bytes)
            memcpy(planner.widths + offset + at, planner.widths + offset, type.bytes);
    return true;
}

static bool take_type(scanner *scan, unsigned depth, size_t offset, dtype *type)
{
    if (!take(scan, "["))
        return take_plain_type(scan, offset, type);
    if (depth == NPY_MAX_NESTING) {
        scan->problem = "its records are nested too deeply";
        return false;
    }
    *type = (dtype){DTYPE_RECORD, 0};
    while (!take(scan, "]")) {
        size_t bytes = 0;
        if (!take_field(scan, depth + 1, offset + type->bytes, &bytes) ||
            __builtin_add_overflow(type->bytes, bytes, &type->bytes) || !end_item(scan, ']'))
            return false;
    }
    return true;
}

static bool take_key(scanner *scan, const char *key)
{
    scanner ahead = *scan;
    span inside;
    if (!take_string(&ahead, &inside) || inside.end - inside.start != strlen(key) ||
        memcmp(scan->text + inside.start, key, strlen(key)) != 0 || !take(&ahead, ":"))
        return false;
    *scan = ahead;
    return true;
}

static bool take_descr(scanner *scan, npy_header *header)
{
    peek(scan);
    header->descr_offset = scan->at;
    const bool taken = take_type(scan, 0, 0, &header->type);
    header->descr_length = scan->at - header->descr_offset;
    header->foreign_order = scan->foreign_order;
    return taken;
}

static bool take_bool(scanner *scan, bool *truth)
{
    *truth = take(scan, "True");
    return *truth || take(scan, "False");
}

static bool take_dictionary(scanner *scan, npy_header *header)
{
    bool has_descr = false;
    bool has_order = false;
    bool has_shape = false;
    if (!take(scan, "{"))
        return false;
    while (!take(scan, "}")) {
        bool taken = false;
        if (!has_descr && take_key(scan, "descr"))
            taken = has_descr = take_descr(scan, header);
        else if (!has_order && take_key(scan, "fortran_order"))
            taken = has_order = take_bool(scan, &header->fortran_order);
        else if (!has_shape && take_key(scan, "shape"))
            taken = has_shape = take_shape(scan, &header->shape);
        if (!taken || !end_item(scan, '}'))
            return false;
    }
    return has_descr && has_order && has_shape && peek(scan) == '\0' && scan->at == scan->length;
}

bool npy_has_magic(const unsigned char *file, size_t size)
{
    return size >= NPY_MAGIC_BYTES && memcmp(file, NPY_MAGIC, NPY_MAGIC_BYTES) == 0;
}

/* The magic, two bytes of version, and the dictionary's length in two bytes (version 1) or four, low byte first. */
static ferry_status find_dictionary(const unsigned char *file, size_t size, unsigned *version, scanner *scan)
{
    if (size >= 2 && memcmp(file, "PK", 2) == 0)
        return failure(FERRY_ERR_INVALID, "it is a .npz archive. Save the one array with numpy.save");
    if (!npy_has_magic(file, size))
        return failure(FERRY_ERR_INVALID, "%s",
                       size == 0 ? "it is empty" : "it is not a .npy file. A file of raw numbers must end in .bin");

    const size_t length_at = NPY_MAGIC_BYTES + 2;
    if (size >= length_at) {
        *version = file[NPY_MAGIC_BYTES];
        const unsigned minor = file[NPY_MAGIC_BYTES + 1];
        if (*version < 1 || *version > 3 || minor != 0)
            return failure(FERRY_ERR_INVALID, "its .npy version is %u.%u, and only 1.0, 2.0 and 3.0 are known",
                           *version, minor);
    }
    const size_t start = length_at + (*version == 1 ? 2 : 4);
    size_t length = 0;
    for (size_t at = start; size >= start && at > length_at; at--)
        length = length << 8 | file[at - 1];
    if (length > NPY_MAX_HEADER_BYTES)
        return failure(FERRY_ERR_INVALID, "its header has %zu bytes, and the limit is %zu", length,
                       NPY_MAX_HEADER_BYTES);
    if (size < start + length)
        return failure(FERRY_ERR_INVALID, "it is cut short: it ends inside its header");
    *scan = (scanner){.text = (const char *)file, .length = start + length, .at = start};
    return FERRY_OK;
}

ferry_status npy_parse(const unsigned char *file, size_t size, npy_header *header)
{
    *header = (npy_header){0};
    scanner scan;
    const ferry_status status = find_dictionary(file, size, &header->version, &scan);
    if (status != FERRY_OK)
        return status;
    if (!take_dictionary(&scan, header))
        return scan.problem ? failure(FERRY_ERR_INVALID, "%s", scan.problem)
                            : failure(FERRY_ERR_INVALID, "its header is damaged at byte %zu", scan.at);
    if (!shape_bytes(&header->shape, header->type.bytes, &header->data_bytes))
        return failure(FERRY_ERR_INVALID, "its header gives a shape that is too large for any memory");

    header->data_offset = scan.length;
    const size_t present = size - header->data_offset;
    if (present != header->data_bytes)
        return failure(FERRY_ERR_INVALID, "it is %s: its header promises %zu bytes of data, and %zu follow",
                       present < header->data_bytes ? "cut short" : "more than one array, or damaged",
                       header->data_bytes, present);
    return FERRY_OK;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): both are written through the scanner */
void npy_plan_swaps(char *descr, size_t length, unsigned char *widths)
{
    /* A record's fields are read twice, so the byte orders are rewritten only after the plan is made. */
    dtype type;
    take_type(&(scanner){.text = descr, .length = length, .widths = widths}, 0, 0, &type);
    take_type(&(scanner){.text = descr, .length = length, .rewritten = descr}, 0, 0, &type);
}
