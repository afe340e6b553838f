/* Compiles one source file. A .cu file goes through clang twice: its device side becomes bitcode and is translated to
 * OpenCL C, and its host side becomes an object that embeds the result. */
#include "compile.h"

#include "device_code.h"
#include "host_code.h"
#include "link.h"
#include "repairs.h"
#include "shadows.h"
#include "sides.h"
#include "tools.h"
#include "unsupported.h"

#include <stdlib.h>
#include <string.h>

static bool has_flag(string_list flags, const char *list)
{
    for (size_t i = 0; i < flags.count; i++)
        if (is_among(flags.each[i], list))
            return true;
    return false;
}

static void add_source_flags(string_list *line, const options *given)
{
    string_list_join(line, given->source_flags);
    string_list_add(line, "-isystem", toolchain_find()->cuda_headers, "-isystem", hidden_headers(), "-idirafter",
                    toolchain_find()->ferry_headers);
    string_list_add(line, "-D__NVCC__", "-D__FERRY_CC__", "-D__CUDACC_VER_MAJOR__=12", "-D__CUDACC_VER_MINOR__=0",
                    "-D__CUDACC_VER_BUILD__=0");
}

/* The compiler would name the rule and its file after its own output, which may be a temporary one. */
static void add_dependency_flags(string_list *line, const options *given, const char *output)
{
    string_list_join(line, given->dependency_flags);
    if (!has_flag(given->dependency_flags, "-MD -MMD") || given->goal == GOAL_TEXT)
        return;
    const char *target = given->goal == GOAL_OBJECTS || !given->output ? output : given->output;
    if (!has_flag(given->dependency_flags, "-MT -MQ"))
        string_list_add(line, "-MQ", target);
    if (!has_flag(given->dependency_flags, "-MF"))
        string_list_add(line, "-MF", formatted("%.*s.d", (int)(strlen(target) - strlen(suffix_of(target))), target));
}

static void compile_for_host(const options *given, const char *source, const char *output)
{
    const bool is_c = language_of(given, source) == LANGUAGE_C;
    string_list line = {0};
    string_list_add(&line, given->host_compiler ? given->host_compiler : is_c ? "cc" : "c++");
    if (given->standard && is_c == !strstr(given->standard, "++"))
        string_list_add(&line, given->standard);
    add_source_flags(&line, given);
    string_list_join(&line, given->host_flags);
    add_dependency_flags(&line, given, output);
    string_list_add(&line, "-x", is_c ? "c" : "c++", source);
    if (given->goal != GOAL_TEXT)
        string_list_add(&line, "-c");
    if (output)
        string_list_add(&line, "-o", output);
    run_tool(line);
}

/* Clang would look for a toolkit, and choose the launch stubs and the PTX version by what it found. The identifier
 * keeps the static kernels and variables of relocatable files apart, and must be the same on both sides. */
static string_list clang_for_cuda(const options *given, const char *side, const char *source, const char *output)
{
    const char *headers = toolchain_find()->cuda_headers;
    string_list line = {0};
    string_list_add(&line, toolchain_find()->clang, "-x", "cuda", side, "-nocudainc", "-nocudalib",
                    "--no-cuda-version-check", formatted("--cuda-path=%s", headers),
                    formatted("--cuda-gpu-arch=sm_%u", given->architecture), "--cuda-feature=+ptx80", "-Xclang",
                    "-target-sdk-version=12.0", "-D__CUDACC__", "-D__CUDACC_EXTENDED_LAMBDA__",
                    "-D__CUDACC_RELAXED_CONSTEXPR__", "-fdebug-compilation-dir=.", "-gline-tables-only");
    /* These turn off errors for code that nvcc accepts. */
    string_list_add(&line, "-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-c++11-narrowing", "-Wno-register",
                    "-Wno-reserved-user-defined-literal", "-Wno-dynamic-exception-spec", "-Wno-vla-cxx-extension",
                    "-Wno-missing-template-arg-list-after-template-kw", "-Wno-enum-constexpr-conversion",
                    "-Wno-invalid-constexpr", "-Wno-non-pod-varargs", "-fno-strict-return");
    /* Otherwise `(int)INFINITY` is folded to nothing before any pass can see it. */
    string_list_add(&line, "-fno-strict-float-cast-overflow");
    if (given->standard && strstr(given->standard, "++") && !is_among(given->standard, "-std=c++03 -std=c++98"))
        string_list_add(&line, given->standard);
    if (given->has_fast_math)
        string_list_add(&line, "-DFERRY_CUDA_FAST_MATH");
    if (given->is_relocatable)
        string_list_add(&line, "-fgpu-rdc", "-D__CUDACC_RDC__", "-fuse-cuid=none", "-Xclang",
                        formatted("-cuid=%s %s", absolute_path(source), given->goal == GOAL_OBJECTS ? output : ""));
    string_list_add(&line, "-include", formatted("%s/ferry_cuda/prelude.h", headers));
    add_source_flags(&line, given);
    string_list_add(&line, source);
    return line;
}

/* The host pass gives the same warnings, so they are turned off here. */
static const char *compile_device_side(const options *given, const char *source, const char *output,
                                       bool keeps_unused_constants)
{
    const char *bitcode = intermediate_file(source, "device.bc");
    string_list line = clang_for_cuda(given, "--cuda-device-only", source, output);
    add_repair_flags(&line);
    string_list_add(&line, "-O2", "-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing", "-fno-discard-value-names",
                    "-fcomplex-arithmetic=improved", "-emit-llvm", "-c", "-o", bitcode);
    /* Programs shuffle a variable that only one lane has set, and LLVM would conclude that every lane sets it. */
    string_list_add(&line, "-Xclang", "-no-enable-noundef-analysis");
    /* Otherwise it would have 8 bytes here and 16 on the host, and a struct with one would have two layouts. */
    string_list_add(&line, "-Xclang", "-mlong-double-128");
    if (given->has_fast_math)
        string_list_add(&line, "-fapprox-func");
    if (keeps_unused_constants)
        string_list_add(&line, "-fkeep-static-consts");
    if (given->is_unfused)
        string_list_add(&line, "-ffp-contract=off");
    /* For a later version, <omp.h> has declarations that need the pragmas, which this side ignores. */
    if (has_flag(given->host_flags, "-fopenmp"))
        string_list_add(&line, "-D_OPENMP=201511");
    char *messages = NULL;
    bool is_compiled = try_tool(with_repairs(line), &messages);
    while (repair_sources(messages))
        is_compiled = try_tool(with_repairs(line), &messages);
    if (!is_compiled) {
        print_messages(messages);
        exit(EXIT_FAILURE);
    }
    return bitcode;
}

static void compile_host_side(const options *given, const char *source, const char *device_bitcode, const char *image,
                              const char *output)
{
    const char *bitcode = intermediate_file(source, "host.bc");
    string_list line = clang_for_cuda(given, "--cuda-host-only", source, output);
    /* CUDA programs have only been built with GCC, under which a random generator that overflows an int happens to
     * work. */
    string_list_add(&line, "-fwrapv", "-ffp-contract=on");
    string_list_join(&line, given->host_flags);
    add_dependency_flags(&line, given, output);
    string_list_add(&line, "-Xclang", "-fcuda-include-gpubinary", "-Xclang", image, "-Xclang", "-disable-llvm-passes",
                    "-emit-llvm", "-c", "-o", bitcode);
    run_tool(with_repairs(line));
    require_sides_agree(bitcode, device_bitcode);
    if (!fill_shadows(bitcode, device_bitcode))
        fill_shadows(bitcode, compile_device_side(given, source, output, true));
    adapt_host_code(bitcode, given->is_relocatable, given->has_debug_information);

    string_list finish = {0};
    string_list_add(&finish, toolchain_find()->clang, "-w", "-Qunused-arguments");
    string_list_join(&finish, given->host_flags);
    string_list_add(&finish, "-c", bitcode, "-o", output);
    run_tool(finish);
}

static void preprocess(const options *given, const char *source, const char *output)
{
    string_list line = clang_for_cuda(given, "--cuda-host-only", source, "");
    string_list_join(&line, given->host_flags);
    string_list_join(&line, given->dependency_flags);
    if (output)
        string_list_add(&line, "-o", output);
    run_tool(line);
}

void compile(const options *given, const char *source, const char *output)
{
    if (language_of(given, source) != LANGUAGE_CUDA) {
        if (given->goal == GOAL_OPENCL)
            quit(EXIT_USAGE, "%s has no kernels to write: --opencl takes .cu files", source);
        compile_for_host(given, source, output);
        return;
    }
    if (given->goal == GOAL_TEXT) {
        preprocess(given, source, output);
        return;
    }
    const char *bitcode = compile_device_side(given, source, output, false);
    if (given->goal == GOAL_OPENCL) {
        write_opencl((string_list){&bitcode, 1}, output);
        return;
    }
    const char *image = intermediate_file(source, "image");
    if (given->is_relocatable)
        write_relocatable_part(bitcode, image);
    else
        write_image((string_list){&bitcode, 1}, image);
    compile_host_side(given, source, bitcode, image, output);
}
