#include "cuda/translate/passes.h"

#include "cuda/translate/primitives.h"
#include "cuda/translate/variables.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* The driver's compiler optimises again, and knows the device. So these passes do only what it could not: they remove
 * what OpenCL C cannot say, and join accesses whose alignment C would lose. None unrolls, threads jumps or unswitches,
 * so no barrier is duplicated. InstCombine is left out as it merges loads from different address spaces. */
#define CLEANUP "sroa,early-cse<memssa>,sccp,instsimplify,simplifycfg,adce"
static const char inlining[] = "globaldce,function(lower-expect,lower-constant-intrinsics),"
                               "cgscc(devirt<4>(inline,function(" CLEANUP ",tailcallelim))),globaldce";
static const char cleanup[] = "function(scalarizer," CLEANUP ")";
static const char finishing[] =
    "function(dse,adce),cgscc(function-attrs),function(load-store-vectorizer,adce,loop-simplify),globaldce";

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context)
{
    translator *state = context;
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    text_format(&state->errors, "error: in device code: %s\n", description);
    LLVMDisposeMessage(description);
}

static LLVMModuleRef read_module(translator *state, const char *file)
{
    LLVMMemoryBufferRef bytes = NULL;
    char *reason = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(file, &bytes, &reason)) {
        text_format(&state->errors, "%s: error: %s\n", file, reason);
        LLVMDisposeMessage(reason);
        return NULL;
    }
    LLVMModuleRef module = NULL;
    if (LLVMParseBitcodeInContext2(state->context, bytes, &module) || !starts_with(LLVMGetTarget(module), "nvptx64")) {
        text_format(&state->errors, "%s: error: this is not CUDA device code from clang 19\n", file);
        LLVMDisposeModule(module);
        module = NULL;
    }
    LLVMDisposeMemoryBuffer(bytes);
    return module;
}

/* The passes ask it what accesses a GPU can join. */
static bool open_target(translator *state)
{
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMTargetRef target = LLVMGetTargetFromName("nvptx64");
    state->machine = LLVMCreateTargetMachine(target, LLVMGetTarget(state->module), "sm_70", "", LLVMCodeGenLevelDefault,
                                             LLVMRelocDefault, LLVMCodeModelDefault);
    state->layout = LLVMGetModuleDataLayout(state->module);
    return state->machine != NULL;
}

/* Under -rdc, clang renames a static variable that the host uses. A kernel that stands before that use is left with a
 * declaration of the old name. */
static void join_renamed_variables(translator *state, LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global)) {
        const char *name = name_of(global);
        const char *suffix = strstr(name, "__static__");
        LLVMValueRef old =
            suffix ? LLVMGetNamedGlobal(module, arena_format(state->memory, "%.*s", (int)(suffix - name), name)) : NULL;
        if (old && LLVMIsDeclaration(old) && LLVMTypeOf(old) == LLVMTypeOf(global))
            LLVMReplaceAllUsesWith(old, global);
    }
}

bool load_module(translator *state, const char *const *files, size_t count)
{
    LLVMContextSetDiagnosticHandler(state->context, note_diagnostic, state);
    for (size_t i = 0; i < count; i++) {
        LLVMModuleRef module = read_module(state, files[i]);
        if (!module)
            return false;
        join_renamed_variables(state, module);
        if (!state->module)
            state->module = module;
        else if (LLVMLinkModules2(state->module, module))
            return false;
    }
    return state->module && open_target(state);
}

static void read_annotation(translator *state, LLVMValueRef function, LLVMValueRef key, LLVMValueRef value)
{
    launch_bounds *bounds = TABLE_ENTRY(state->memory, &state->bounds, function, launch_bounds);
    /* Clang leaves this convention unused, so it serves to tell kernels. */
    if (is_string(key, "kernel"))
        LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
    else if (is_string(key, "maxntidx"))
        bounds->max_threads = (unsigned)LLVMConstIntGetZExtValue(value);
    else if (is_string(key, "minctasm"))
        bounds->min_blocks = (unsigned)LLVMConstIntGetZExtValue(value);
}

static void read_annotations(translator *state)
{
    const unsigned count = LLVMGetNamedMetadataNumOperands(state->module, "nvvm.annotations");
    LLVMValueRef *notes = ARENA_ARRAY(state->memory, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(state->module, "nvvm.annotations", notes);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef function = operand_count(notes[i]) >= 3 ? LLVMGetOperand(notes[i], 0) : NULL;
        for (unsigned j = 1; function && LLVMIsAFunction(function) && j + 1 < operand_count(notes[i]); j += 2)
            read_annotation(state, function, LLVMGetOperand(notes[i], j), LLVMGetOperand(notes[i], j + 1));
    }
}

bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv && !LLVMIsDeclaration(function);
}

static void add_attribute(translator *state, LLVMValueRef function, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(state->context, attribute_kind(name), value));
}

static void remove_attribute(LLVMValueRef function, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, attribute_kind(name));
}

void mark_as_pure(translator *state, LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (is_pointer(LLVMGetParam(function, i)))
            return;
    add_attribute(state, function, "memory", 0);
    add_attribute(state, function, "nounwind", 0);
    add_attribute(state, function, "willreturn", 0);
    remove_attribute(function, "convergent");
}

static void mark_for_inlining(translator *state, LLVMValueRef function)
{
    LLVMSetLinkage(function, LLVMInternalLinkage);
    remove_attribute(function, "noinline");
    add_attribute(state, function, "alwaysinline", 0);
    /* LLVM takes __restrict__ to mean that not even a barrier changes the memory. */
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, attribute_kind("noalias"));
}

static void mark_functions(translator *state)
{
    EACH_FUNCTION (function, state->module) {
        if (LLVMIsDeclaration(function)) {
            if (primitive_named(name_of(function)).kind == PRIMITIVE_OPENCL)
                mark_as_pure(state, function);
            continue;
        }
        LLVMSetComdat(function, NULL);
        remove_attribute(function, "optnone");
        if (is_kernel(function))
            LLVMSetLinkage(function, LLVMExternalLinkage);
        else
            mark_for_inlining(state, function);
    }
}

static void run(translator *state, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(state->module, pipeline, state->machine, options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        text_format(&state->errors, "error: LLVM's passes failed: %s\n", message);
        LLVMDisposeErrorMessage(message);
    }
    LLVMDisposePassBuilderOptions(options);
}

static void for_each_kernel(translator *state, void (*step)(translator *, LLVMValueRef))
{
    EACH_FUNCTION (function, state->module)
        if (is_kernel(function))
            step(state, function);
}

void simplify_module(translator *state)
{
    read_annotations(state);
    mark_functions(state);
    join_dynamic_shared_arrays(state);
    add_guards(state);
    run(state, inlining);
    if (dispatch_indirect_calls(state)) {
        mark_functions(state);
        run(state, inlining);
    }
    for_each_kernel(state, expand_constants);
    for_each_kernel(state, copy_changed_parameters);
    run(state, cleanup);
    remove_guards(state);
    run(state, "function(adce)");
    for_each_kernel(state, read_tables_in_place);
    for_each_kernel(state, expand_short_copies);
    for_each_kernel(state, find_unmarked_lockstep);
    add_guards(state);
    run(state, cleanup);
    remove_guards(state);
    for_each_kernel(state, split_aggregates);
    run(state, finishing);
    /* The passes have folded some instructions back into constants. */
    for_each_kernel(state, expand_constants);
}
