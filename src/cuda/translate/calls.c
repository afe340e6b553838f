/* The calls that are left after inlining. */
#include "cuda/translate/passes.h"
#include "cuda/translate/primitives.h"
#include "cuda/translate/writer.h"

static LLVMValueRef argument(const writer *out, unsigned index)
{
    return LLVMGetOperand(out->current, index);
}

/* The text of a string literal, or `otherwise`. */
static const char *constant_string(writer *out, LLVMValueRef pointer, const char *otherwise)
{
    LLVMValueRef variable = LLVMIsAGlobalVariable(base_of(pointer));
    LLVMValueRef initial = variable ? LLVMGetInitializer(variable) : NULL;
    if (!initial || !LLVMIsAConstantDataArray(initial) || !LLVMIsConstantString(initial))
        return otherwise;
    size_t length = 0;
    const char *characters = LLVMGetAsString(initial, &length);
    return FORMAT(out, "%.*s", (int)length, characters);
}

static void write_failure(writer *out, cuda_failure kind, const char *description)
{
    const source_place place = place_of(out->state, out->current);
    const char *message = FORMAT(out, "%.*s:%u: %s", (int)place.file_length, place.file, place.line, description);
    const size_t length = strlen(message) < CUDA_FAILURE_BYTES ? strlen(message) : CUDA_FAILURE_BYTES - 1;
    write_statement(out, "cuda_fail(messages, %d, %s);", (int)kind, string_literal(out, message, length));
    out->uses_messages = true;
}

static void refuse_call(writer *out, LLVMValueRef function)
{
    translator *state = out->state;
    const char *symbol = name_of(function);
    if (starts_with(symbol, DISPATCHER_NAME) || (!LLVMIsDeclaration(function) && !is_kernel(function) &&
                                                 !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function))))
        refuse(state, out->current,
               "%s may be recursive, and OpenCL has no recursion. Use a loop, with an array as its stack.",
               starts_with(symbol, DISPATCHER_NAME) ? "this indirect call"
                                                    : FORMAT(out, "the call of '%s'", plain_name(state, function)));
    else if (is_kernel(function) || starts_with(symbol, "cudaLaunch") || starts_with(symbol, "__cudaPush"))
        refuse(state, out->current, "a kernel cannot launch another. Launch it from the host instead.");
    else if (!LLVMIsDeclaration(function))
        refuse(state, out->current, "'%s' takes a variable list of arguments. Make it a variadic template instead.",
               plain_name(state, function));
    else if (text_has_word("malloc free _Znwm _Znam _ZdaPv _ZdaPvm", symbol))
        refuse(state, out->current, "a kernel cannot allocate memory. Pass it some from cudaMalloc instead.");
    else if (starts_with(symbol, "llvm."))
        refuse(state, out->current,
               "the built-in operation %s has no equal in OpenCL. Use CUDA's functions, or plain C++.", symbol);
    else
        refuse(
            state, out->current,
            "the device function '%s' is not defined in this file. Define it here, or compile and link with -rdc=true.",
            plain_name(state, function));
}

static void write_assembly(writer *out, LLVMValueRef assembly)
{
    size_t length = 0;
    const char *code = LLVMGetInlineAsmAsmString(assembly, &length);
    /* An empty one only holds the optimiser back. */
    if (strspn(FORMAT(out, "%.*s", (int)length, code), " \t\n") < length || kind_of(out->current) != LLVMVoidTypeKind)
        refuse(out->state, out->current,
               "inline PTX runs only on NVIDIA's devices. Use CUDA's intrinsic functions, or plain C++, instead.");
}

static void write_other_call(writer *out)
{
    LLVMValueRef callee = LLVMGetCalledValue(out->current);
    if (LLVMIsAInlineAsm(callee)) {
        write_assembly(out, callee);
        return;
    }
    if (!LLVMIsAFunction(callee)) {
        refuse(out->state, out->current, "this indirect call cannot be resolved. Call the function by its name.");
        return;
    }
    const char *call = LLVMIsDeclaration(callee) ? call_of_library(out, name_of(callee)) : NULL;
    if (call)
        define(out, call);
    else if (!member_of_call(out, out->current, 0))
        refuse_call(out, callee);
}

void write_call(writer *out)
{
    const primitive called = primitive_called_by(out->current);
    switch (called.kind) {
    case PRIMITIVE_NONE:
        write_other_call(out);
        break;
    case PRIMITIVE_HINT:
        break;
    case PRIMITIVE_OPENCL:
        assign(out, call_of_opencl(out, name_of(LLVMGetCalledValue(out->current))));
        break;
    case PRIMITIVE_THREAD_INDEX:
    case PRIMITIVE_GRID:
        define(out, FORMAT(out, "(uint)%s(%s)", called.opencl, signed_value_of(out, argument(out, 0))));
        break;
    case PRIMITIVE_BARRIER:
        write_barrier(out);
        break;
    case PRIMITIVE_BARRIER_COUNT:
        write_barrier_count(out);
        break;
    case PRIMITIVE_WARP:
        write_warp_operation(out, called.opencl);
        break;
    case PRIMITIVE_ACTIVE_MASK:
        write_active_mask(out, called.opencl);
        break;
    case PRIMITIVE_LOCKSTEP:
        write_lockstep(out);
        break;
    case PRIMITIVE_FENCE:
        write_statement(out, "%s();", called.opencl);
        break;
    case PRIMITIVE_ATOMIC:
        write_atomic_call(out, called.opencl);
        break;
    case PRIMITIVE_CLOCK:
        out->uses_clock = true;
        assign(out, "cuda_clock(&ticks)");
        break;
    case PRIMITIVE_COPY:
    case PRIMITIVE_MOVE:
        write_copy(out, called.kind == PRIMITIVE_MOVE);
        break;
    case PRIMITIVE_FILL:
        write_fill(out);
        break;
    case PRIMITIVE_MESSAGES:
        out->uses_messages = true;
        define(out, "messages");
        break;
    case PRIMITIVE_PRINTED_TEXT:
        define(out, pointer_of_number(out, value_of(out, argument(out, 0)), out->current));
        break;
    case PRIMITIVE_ASSERT:
        write_failure(out, CUDA_FAILURE_ASSERT,
                      FORMAT(out, "%s: Assertion `%s` failed.", constant_string(out, argument(out, 1), "a kernel"),
                             constant_string(out, argument(out, 0), "...")));
        break;
    case PRIMITIVE_TRAP:
        write_failure(out, CUDA_FAILURE_TRAP, "the kernel trapped.");
        break;
    }
}
