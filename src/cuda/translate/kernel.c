/* A kernel's signature, and the whole of its source. */
#include "base/numbers.h"
#include "cuda/translate/passes.h"
#include "cuda/translate/writer.h"

enum {
    MAX_ARGUMENTS = 64,
    MAX_BUFFERS = MAX_ARGUMENTS - 8 /* further pointers go as plain addresses */
};

typedef struct {
    cuda_kernel kernel;
    cuda_argument arguments[MAX_ARGUMENTS];
    text parameters; /* as declared in OpenCL C */
    text members;    /* of the struct of values */
    size_t alignment;
} signature;

static void add_argument(signature *made, cuda_argument argument, const char *declaration)
{
    text_format(&made->parameters, "%s\n    %s", made->kernel.argument_count ? "," : "", declaration);
    made->arguments[made->kernel.argument_count++] = argument;
}

static void add_optional_argument(signature *made, cuda_argument_kind kind, const char *macro)
{
    text_format(&made->parameters, "\n    %s", macro);
    made->arguments[made->kernel.argument_count++] = (cuda_argument){.kind = kind};
}

/* The expression for a pointer parameter whose member of the values is `name`. */
static const char *take_pointer(writer *out, signature *made, LLVMValueRef function, unsigned index, const char *name)
{
    if (made->kernel.argument_count == MAX_BUFFERS) {
        made->kernel.needs_real_addresses = true;
        return FORMAT(out, "(global uchar *)values.%s", name);
    }
    const bool is_read_only =
        parameter_attribute(function, index, "readonly") || parameter_attribute(function, index, "readnone");
    /* To the driver, restrict means that not even another thread changes the memory at a barrier. */
    const bool is_restricted =
        parameter_attribute(function, index, "noalias") && (is_read_only || !out->divergence.synchronises);
    add_argument(made, (cuda_argument){.kind = CUDA_ARGUMENT_BUFFER, .offset = made->kernel.value_bytes},
                 FORMAT(out, "%sglobal uchar *%s%s_buffer", is_read_only ? "const " : "",
                        is_restricted ? "restrict " : "", name));
    return FORMAT(out, "(global uchar *)%s_buffer + (long)values.%s", name, name);
}

static cuda_parameter take_parameter(writer *out, signature *made, LLVMValueRef function, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    LLVMTypeRef type = type_of_parameter(function, index);
    const unsigned alignment = alignment_of_parameter(out->state, function, index);
    made->alignment = larger(made->alignment, alignment);
    made->kernel.value_bytes = round_up(made->kernel.value_bytes, alignment);
    const cuda_parameter taken = {made->kernel.value_bytes, size_of(out->state, type)};

    const char *name = new_name(out, name_of(parameter));
    const char **spelling = TABLE_ENTRY(out->state->memory, &out->spellings, parameter, const char *);
    if (parameter_attribute(function, index, "byval")) {
        text_format(&made->members, "    uchar %s[%zu] ALIGNED(%u);\n", name, larger(taken.bytes, 1), alignment);
        *spelling = FORMAT(out, "((private uchar *)values.%s)", name);
    } else {
        text_format(&made->members, "    %s %s;\n", type_in_memory(out, type), name);
        *spelling = FORMAT(out, "values.%s", name);
        if (is_pointer(parameter) && LLVMGetFirstUse(parameter)) {
            text_format(&out->declarations, "    global uchar *const %s = %s;\n", name,
                        take_pointer(out, made, function, index, name));
            *spelling = name;
        }
    }
    made->kernel.value_bytes += larger(taken.bytes, 1);
    return taken;
}

static void take_parameters(writer *out, signature *made, LLVMValueRef function)
{
    const unsigned count = LLVMCountParams(function);
    cuda_parameter *parameters = ARENA_ARRAY(out->state->memory, cuda_parameter, count);
    for (unsigned i = 0; i < count; i++)
        parameters[i] = take_parameter(out, made, function, i);
    made->kernel.parameters = parameters;
    made->kernel.parameter_count = count;
    if (count == 0)
        return;
    made->kernel.value_bytes = round_up(made->kernel.value_bytes, made->alignment);
    add_argument(made, (cuda_argument){.kind = CUDA_ARGUMENT_VALUES},
                 FORMAT(out, "%s_values values", made->kernel.name));
}

/* What the body turned out to use. Pointing to vectors tells the driver that it may join accesses. */
static void add_hidden_arguments(const writer *out, signature *made)
{
    const cuda_argument constants = {.kind = CUDA_ARGUMENT_SEGMENT, .segment = CUDA_SEGMENT_CONSTANT};
    if (out->uses_constant_space)
        add_argument(made, constants, "constant uint4 *constants");
    if (out->uses_segment[CUDA_SEGMENT_CONSTANT])
        add_argument(made, constants, "const global uchar *constants_as_global");
    if (out->uses_segment[CUDA_SEGMENT_GLOBAL])
        add_argument(made, (cuda_argument){.kind = CUDA_ARGUMENT_SEGMENT, .segment = CUDA_SEGMENT_GLOBAL},
                     "global uint4 *variables");
    /* The last two may be absent, so something must stand before their commas. */
    if (out->uses_messages || (made->kernel.argument_count == 0 && (out->uses_dynamic_shared || out->uses_scratch)))
        add_argument(made, (cuda_argument){.kind = CUDA_ARGUMENT_MESSAGES}, "global uchar *messages");
    if (out->uses_dynamic_shared)
        add_optional_argument(made, CUDA_ARGUMENT_SHARED, "AND_DYNAMIC_SHARED");
    if (out->uses_scratch)
        add_optional_argument(made, CUDA_ARGUMENT_SCRATCH, "AND_SCRATCH");
}

static const char *assemble(writer *out, signature *made, source_place place)
{
    text source = {0};
    if (out->uses_ferry_atomics)
        text_add(&source, "\n#include <ferry/atomic.h>\n");
    if (made->members.length)
        text_format(&source, "\ntypedef struct {\n%s} %s_values;\n", text_view(&made->members), made->kernel.name);
    if (place.line)
        text_format(&source, "\n#line %u %s", place.line, string_literal(out, place.file, place.file_length));
    text_format(&source, "\nkernel %svoid %s(%s)\n{\n%s",
                out->divergence.is_state_machine ? "STATE_MACHINE_KERNEL " : "", made->kernel.name,
                text_view(&made->parameters), text_view(&out->declarations));
    if (out->frame_bytes)
        text_format(&source, "    uchar frame[%zu] ALIGNED(%u);\n", out->frame_bytes, out->frame_alignment);
    if (out->uses_dynamic_shared)
        text_add(&source, "    DECLARE_FIXED_SHARED\n");
    if (out->uses_clock)
        text_add(&source, "    ulong ticks = 0;\n");
    if (out->divergence.synchronises)
        text_add(&source, "    FORK_FOR_POCL\n");
    if (out->uses_scratch)
        text_add(&source, "    cuda_thread self = THIS_THREAD;\n");
    text_format(&source,
                out->divergence.is_state_machine ? "    BEGIN_STATE_MACHINE\n%s    END_STATE_MACHINE\n}\n" : "%s}\n",
                text_view(&out->body));
    return arena_keep(out->state->memory, &source);
}

/* `out` holds the analyses, and nothing else yet. */
static cuda_kernel write_version(writer out, LLVMValueRef kernel, const char *name)
{
    translator *state = out.state;
    out.uses_scratch = out.divergence.is_state_machine || out.divergence.has_complex_barriers;
    const source_place place = place_of(state, kernel);
    const launch_bounds *bounds = TABLE_ENTRY(state->memory, &state->bounds, kernel, launch_bounds);
    signature made = {.kernel = {.symbol = FORMAT(&out, "%s", name_of(kernel)),
                                 .name = name,
                                 .file = FORMAT(&out, "%.*s", (int)place.file_length, place.file),
                                 .line = place.line,
                                 .max_threads = bounds->max_threads,
                                 .min_blocks = bounds->min_blocks,
                                 .needs_real_addresses = out.spaces.needs_real_addresses}};
    take_parameters(&out, &made, kernel);
    write_body(&out);
    add_hidden_arguments(&out, &made);
    made.kernel.source = assemble(&out, &made, place);
    made.kernel.shared_bytes = out.shared_bytes;
    made.kernel.private_bytes = (unsigned)smaller(out.private_bytes, UINT32_MAX);
    made.kernel.arguments = memcpy(ARENA_ARRAY(state->memory, cuda_argument, made.kernel.argument_count),
                                   made.arguments, made.kernel.argument_count * sizeof(cuda_argument));

    text *const parts[] = {&out.declarations, &out.body, &made.parameters, &made.members};
    for (size_t i = 0; i < sizeof parts / sizeof(text *); i++) {
        state->errors.failed |= parts[i]->failed;
        text_free(parts[i]);
    }
    return made.kernel;
}

cuda_kernel write_kernel(translator *state, LLVMValueRef kernel, const char *name)
{
    writer out = {.state = state,
                  .flow = analyse_flow(state, kernel),
                  .spaces = analyse_spaces(state, kernel),
                  .depth = 1,
                  .current = kernel};
    out.divergence = analyse_divergence(state, &out.flow, &out.spaces);
    cuda_kernel written = write_version(out, kernel, name);
    if (out.divergence.has_complex_barriers) {
        out.divergence.is_state_machine = true;
        written.source =
            FORMAT(&out, "\n#ifndef ON_POCL%s#else%s#endif\n", written.source, write_version(out, kernel, name).source);
    }
    return written;
}
