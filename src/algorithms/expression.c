/* Writes a caller's expression, once it has been checked, as an OpenCL C function, and builds the program round it. */
#include "algorithms/expression.h"

#include "algorithms/expression_names.h"
#include "algorithms/types.h"

#define PARAMETER_PREFIX "ferry_var_"

static void add_all(text *source, const char *const *parts)
{
    for (; *parts; parts++)
        text_add(source, *parts);
}
#define ADD(source, ...) add_all(source, (const char *const[]){__VA_ARGS__, NULL})

/* The end of the names of ferry_widen_ and ferry_narrow_, or NULL for a type that is stored as it is computed. */
static const char *conversion_of(ferry_type type)
{
    static const char *const names[] = {
        [FERRY_F16] = "half", [FERRY_BF16] = "bfloat", [FERRY_COMPLEX_F32] = "cfloat", [FERRY_COMPLEX_F64] = "cdouble"};
    return names[type];
}

/* How words are written: see cl/kernels/complex.h. */
typedef enum {
    FORM_REAL,
    FORM_COMPLEX,
    FORM_OPAQUE
} form;

static bool is_call_of(const char *at, const char *const *functions)
{
    while (*functions && !is_word(at, word_length(at), *functions))
        functions++;
    return *functions && *after_name(at) == '(';
}

static bool gives_complex(const char *at)
{
    return is_call_of(at, (const char *const[]){"cmplx", "conj", "cexp", "cadd", "csub", "cmul", "cdiv", NULL});
}

static void open_widening(text *source, ferry_type type, form as)
{
    if (conversion_of(type))
        ADD(source, as == FORM_OPAQUE && type_is_complex(type) ? "ferry_opaque_widen_" : "ferry_widen_",
            conversion_of(type), "(");
}

/* A word or a sign that is no parameter. `is_name` is false for a member. */
static void add_other(text *source, const char *at, size_t length, bool is_name, form as)
{
    if (as == FORM_OPAQUE && is_name && gives_complex(at))
        text_add(source, "ferry_opaque_");
    if (as == FORM_COMPLEX && !is_name && (is_word(at, length, "re") || is_word(at, length, "im")))
        text_add(source, *at == 'r' ? "x" : "y");
    else
        text_add_bytes(source, at, length);
}

static void open_index(text *source, const expression_parameter *table, form as, bool hides_branches)
{
    const char *type = table->type == FERRY_COMPLEX_F64 ? "double2" : type_name_stored(table->type);
    open_widening(source, table->type, as);
    text_add(source, hides_branches ? "ferry_after_branch(" : "");
    if (table->kind == FERRY_INPUT_TABLE)
        ADD(source, "ferry_checked_", type, "(ferry_position, ferry_missed, ");
    else
        ADD(source, "ferry_padded_", type, "(");
    ADD(source, PARAMETER_PREFIX, table->name, ", ferry_length_", table->name, ", (");
}

/* The last character before `at` that is no space. One must be there. */
static const char *before(const char *at)
{
    while (strchr(spaces, *--at)) {
    }
    return at;
}

/* Whether the name at `at`, which stands inside an index, is a whole term of a sum, and is not subtracted. */
static bool is_added(const char *at)
{
    const char *sign = before(at);
    const bool follows_plus = *sign == '+' && (is_word_character(*before(sign)) || *before(sign) == ')');
    return (*sign == '[' || follows_plus) && strchr("+-]", *after_name(at));
}

static bool is_integer_scalar(const expression_parameter *used)
{
    return used && (used->kind == FERRY_INPUT_SCALAR || used->kind == FERRY_INPUT_SCALAR_FROM) &&
           type_is_integer(used->type);
}

/* The closing bracket, if the name at `table` is a table whose index is `i` plus a constant; otherwise NULL. The
 * constant may not divide, since it is worked out even where a condition in the expression would skip it. */
static const char *end_of_shifted_index(const char *table, const expression_parameter *parameters, size_t count)
{
    const expression_parameter *indexed = parameter_at(table, parameters, count);
    if (!indexed || !input_is_table(indexed->kind))
        return NULL;
    size_t depth = 0;
    bool has_i = false;
    const char *at = after_name(table) + 1;
    for (; *at != ']'; at += larger(1, word_length(at))) {
        const expression_parameter *used = parameter_at(at, parameters, count);
        if (used == &parameters[count - 1] && !has_i && depth == 0 && is_added(at))
            has_i = true;
        else if (*at == '(' || *at == ')')
            depth = *at == '(' ? depth + 1 : depth - 1;
        else if (!is_integer_scalar(used) && !strchr("+-*0123456789", *at) && !strchr(spaces, *at))
            return NULL;
    }
    return has_i ? at : NULL;
}

typedef struct {
    const expression_parameter *parameters;
    size_t count;
    form as;
    bool hides_branches; /* see cl/kernels/branches.h */
    bool uses_shifts;    /* see cl/kernels/shifts.h */
} translation;

/* Whether what starts here, up to the next comma or closing bracket, is a conditional. */
static bool is_conditional(const char *at)
{
    size_t conditions = 0;
    size_t alternatives = 0;
    for (size_t depth = 0; depth > 0 || !strchr(",)]", *at); at++) {
        depth += *at == '(' || *at == '[';
        depth -= *at == ')' || *at == ']';
        conditions += depth == 0 && *at == '?';
        alternatives += depth == 0 && *at == ':';
        if (alternatives > conditions)
            return false;
    }
    return conditions > 0 && conditions == alternatives;
}

typedef struct {
    const expression_parameter *table; /* NULL if it is no index into one */
    bool is_after_branch;              /* a call of ferry_after_branch is open inside it */
} open_bracket;

/* A bracket or a comma, but for the bracket that starts an index into a table. Returns the depth after it. */
static size_t add_punctuation(text *source, const char *at, open_bracket *open, size_t depth, const translation *how)
{
    const bool opens = *at == '(' || *at == '[';
    if (opens)
        open[depth++] = (open_bracket){NULL, false};
    open_bracket *inner = &open[depth - 1];
    text_add(source, inner->is_after_branch ? ")" : "");
    if (*at == ']' && inner->table)
        ADD(source, ") | 0)", how->hides_branches ? ")" : "", conversion_of(inner->table->type) ? ")" : "");
    else
        text_add_bytes(source, at, 1);
    if (!opens && *at != ',')
        return depth - 1;
    inner->is_after_branch = how->hides_branches && is_conditional(at + 1);
    text_add(source, inner->is_after_branch ? "ferry_after_branch(" : "");
    return depth;
}

/* Renames the parameters, and makes each index into a table a call. Its `| 0` does not compile for a real number. */
static void add_translated(text *source, const char *words, const char *end, const translation *how)
{
    const form as = how->as;
    open_bracket open[MAX_DEPTH] = {{NULL, false}};
    size_t depth = 0;
    size_t shifts = 0;
    const char *name = next_name(words);
    for (const char *at = words; at < end;) {
        const bool is_name = at == name;
        const expression_parameter *used = is_name ? parameter_at(at, how->parameters, how->count) : NULL;
        const char *shifted = used && how->uses_shifts ? end_of_shifted_index(at, how->parameters, how->count) : NULL;
        if (is_name)
            name = next_name(shifted ? shifted : at + word_length(at));
        if (shifted) {
            open_widening(source, used->type, as);
            text_format(source, PARAMETER_PREFIX "%s[" PARAMETER_PREFIX "i + ferry_shifts[%zu]]%s", used->name,
                        shifts++, conversion_of(used->type) ? ")" : "");
            at = shifted + 1;
            continue;
        }
        if (used && input_is_table(used->kind)) {
            open_index(source, used, as, how->hides_branches);
            open[depth++] = (open_bracket){used, false};
            at = after_name(at) + 1;
            continue;
        }
        const size_t length = larger(1, word_length(at));
        if (strchr("([", *at) || (depth > 0 && strchr(",)]", *at))) {
            depth = add_punctuation(source, at, open, depth, how);
        } else if (used) {
            open_widening(source, used->type, as);
            ADD(source, PARAMETER_PREFIX, used->name, conversion_of(used->type) ? ")" : "");
        } else {
            add_other(source, at, length, is_name, as);
        }
        at += length;
    }
}

/* One that an earlier one hides has no name that an expression could use. */
static void add_parameter(text *source, const expression_parameter *parameters, size_t index)
{
    const expression_parameter *own = &parameters[index];
    const char *type = type_name_stored(own->type);
    text_add(source, index > 0 ? ", " : "");
    if (input_is_table(own->kind))
        ADD(source, "global const ", type, " *", PARAMETER_PREFIX, own->name, ", const ulong ferry_length_", own->name);
    else
        ADD(source, "const ", type, " ",
            parameter_at(own->name, parameters, index) ? "ferry_hidden_" : PARAMETER_PREFIX, own->name);
}

static bool has_kind(const expression_parameter *parameters, size_t count, ferry_input_kind kind)
{
    while (count > 0 && parameters[count - 1].kind != kind)
        count--;
    return count > 0;
}

static bool calls_for_complex(const char *words)
{
    FOR_EACH_NAME (at, words) {
        if (gives_complex(at) || is_call_of(at, (const char *const[]){"creal", "cimag", "cabs", "carg", NULL}))
            return true;
    }
    return false;
}

static form include_conversions(text *source, const char *words, ferry_type result,
                                const expression_parameter *parameters, size_t count)
{
    bool has_narrow = type_is_narrow(result);
    bool has_complex = type_is_complex(result) || calls_for_complex(words);
    for (size_t i = 0; i < count; i++) {
        has_narrow |= type_is_narrow(parameters[i].type);
        has_complex |= type_is_complex(parameters[i].type);
    }
    ADD(source, has_narrow ? "#include <ferry/kernels/narrow.h>\n" : "",
        has_complex ? "#include <ferry/kernels/complex.h>\n" : "");
    return has_complex ? FORM_COMPLEX : FORM_REAL;
}

/* Up to the end of the parameters that every form of the function has. */
static void open_function(text *source, const char *result, const char *function, const char *suffix,
                          const expression_parameter *parameters, size_t count)
{
    ADD(source, "static inline __attribute__((always_inline)) ", result, " ", function, suffix, "(");
    for (size_t i = 0; i < count; i++)
        add_parameter(source, parameters, i);
    ADD(source, count > 0 ? "" : "void",
        has_kind(parameters, count, FERRY_INPUT_TABLE) ? ", const ulong ferry_position, ulong *ferry_missed" : "");
}

static void add_return(text *source, const char *words, ferry_type result, const translation *how)
{
    text_add(source, "    return ");
    if (conversion_of(result))
        ADD(source, "ferry_narrow_", conversion_of(result));
    text_add(source, type_is_narrow(result) ? "(ferry_round_to_odd(\n" : "(\n");
    add_translated(source, words, words + strlen(words), how);
    text_add(source, type_is_narrow(result) ? "\n    ));\n}\n" : "\n    );\n}\n");
}

void expression_write(text *source, const ferry_device_info *info, const char *words, ferry_type result,
                      const char *function, const expression_parameter *parameters, size_t parameter_count)
{
    if (has_kind(parameters, parameter_count, FERRY_INPUT_TABLE) ||
        has_kind(parameters, parameter_count, FERRY_INPUT_PADDED))
        text_add(source, EXPRESSION_INCLUDE_TABLES);
    if (info->crashes_on_conditional_arguments)
        text_add(source, "#include <ferry/kernels/branches.h>\n");
    const form as = include_conversions(source, words, result, parameters, parameter_count);
    open_function(source, result == EXPRESSION_TRUTH ? "bool" : type_name_stored(result), function, "", parameters,
                  parameter_count);
    text_add(source, ")\n{\n");
    if (as == FORM_COMPLEX) {
        text_add(source, "    (void)sizeof(\n");
        add_translated(source, words, words + strlen(words),
                       &(translation){parameters, parameter_count, .as = FORM_OPAQUE});
        text_add(source, "\n    );\n");
    }
    add_return(
        source, words, result,
        &(translation){parameters, parameter_count, as, .hides_branches = info->crashes_on_conditional_arguments});
}

size_t expression_write_shifted(text *source, const ferry_device_info *info, const char *words, ferry_type result,
                                const char *function, const expression_parameter *parameters, size_t parameter_count)
{
    size_t shifts = 0;
    FOR_EACH_NAME (at, words) {
        const char *end = end_of_shifted_index(at, parameters, parameter_count);
        if (!end)
            continue;
        if (shifts == 0) {
            text_add(source, "#include <ferry/kernels/shifts.h>\n");
            open_function(source, "bool", function, "_find_shifts", parameters, parameter_count);
            text_add(source, ", const ulong ferry_count, ulong *ferry_shifts)\n{\n    return true");
        }
        text_format(source,
                    " && ferry_find_shift(ferry_shifts + %zu, " PARAMETER_PREFIX "i, ferry_count, ferry_length_%s, ",
                    shifts++, parameter_at(at, parameters, parameter_count)->name);
        add_translated(source, after_name(at) + 1, end, &(translation){parameters, parameter_count, .as = FORM_REAL});
        text_add(source, ")");
    }
    if (shifts == 0)
        return 0;
    text_add(source, ";\n}\n");
    const form as = include_conversions(source, words, result, parameters, parameter_count);
    open_function(source, type_name_stored(result), function, "_shifted", parameters, parameter_count);
    text_add(source, ", const ulong *ferry_shifts)\n{\n");
    add_return(
        source, words, result,
        &(translation){parameters, parameter_count, as, info->crashes_on_conditional_arguments, .uses_shifts = true});
    return shifts;
}

void expression_note(expression_header *header, const char *option, const char *words,
                     const expression_parameter *parameters, size_t parameter_count)
{
    header->functions[header->function_count].option = option;
    header->functions[header->function_count].words = words;
    header->functions[header->function_count].parameters = parameters;
    header->functions[header->function_count++].parameter_count = parameter_count;
}

void expression_add(job *work, expression_header *header, const char *option, const char *words, ferry_type result,
                    const char *function, const expression_parameter *parameters, size_t parameter_count)
{
    if (!expression_check(work, option, words, parameters, parameter_count))
        return;
    if (header->cached_source) {
        text_add(&header->source, header->cached_source);
        text_add(&header->macros, header->cached_macros);
        header->cached_source = header->cached_macros = NULL;
    }
    expression_write(&header->source, work->info, words, result, function, parameters, parameter_count);
    expression_note(header, option, words, parameters, parameter_count);
}

void expression_quote(text *quoted, const char *option, const char *words, const expression_parameter *parameters,
                      size_t parameter_count)
{
    text_format(quoted, "%sthe %s \"%s\"", quoted->length > 0 ? ", or " : "", option, words);
    for (size_t i = 0; i < parameter_count; i++) {
        if (!parameter_at(parameters[i].name, parameters, i))
            ADD(quoted, i > 0 ? ", const " : " (of const ", ferry_type_name(parameters[i].type), " ",
                parameters[i].name, input_is_table(parameters[i].kind) ? "[]" : "");
    }
    bool has_complex = false;
    for (size_t i = 0; i < parameter_count; i++)
        has_complex |= type_is_complex(parameters[i].type);
    ADD(quoted, has_complex ? "; a complex number has no operators, but cadd, csub, cmul and cdiv" : "",
        parameter_count > 0 ? ")" : "");
}

void expression_blame(job *work, text *quoted)
{
    /* The error's first line names the library's own file, and the compiler's log follows. */
    const char *log = strchr(ferry_last_error(), '\n');
    if (ferry_last_status() == FERRY_ERR_BUILD && quoted->length > 0)
        job_refuse(work, FERRY_ERR_BUILD, "%s does not compile:\n%s", text_view(quoted),
                   log ? log + 1 : ferry_last_error());
    else
        job_refuse(work, ferry_last_status(), "%s", ferry_last_error());
    text_free(quoted);
}

ferry_program *expression_build(job *work, variant *source, const expression_header *header)
{
    if (header->source.failed || header->macros.failed)
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    if (!job_ok(work))
        return NULL;
    source->header = header->cached_source ? header->cached_source : text_view(&header->source);
    source->macros = header->cached_source ? header->cached_macros : text_view(&header->macros);
    ferry_program *program = variant_try_build(work, source);
    if (program)
        return program;
    text quoted = {0};
    for (size_t i = 0; i < header->function_count; i++)
        expression_quote(&quoted, header->functions[i].option, header->functions[i].words,
                         header->functions[i].parameters, header->functions[i].parameter_count);
    expression_blame(work, &quoted);
    return NULL;
}

void expression_free(expression_header *header)
{
    text_free(&header->source);
    text_free(&header->macros);
}
