#include "options.h"

#include "base/numbers.h"
#include "toolkit.h"
#include "tools.h"
#include "unsupported.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Code for earlier cards counts on warps that run in lockstep. */
enum {
    EARLIEST_ARCHITECTURE = 70,
    LATEST_ARCHITECTURE = 90
};

typedef void action(options *given, const char *name, const char *value);

static void ignore(options *given, const char *name, const char *value)
{
    (void)given, (void)name, (void)value;
}

static bool read_bool(const char *name, const char *value)
{
    if (!is_among(value, "true false"))
        quit(EXIT_USAGE, "%s takes true or false, not '%s'", name, value);
    return *value == 't';
}

/* A makefile that names a toolkit's headers would otherwise mix them with ours. */
static void add_include_folder(options *given, const char *name, const char *folder)
{
    if (!is_toolkit_folder(folder))
        string_list_add(&given->source_flags, name, folder);
}

static void take_folders(options *given, const char *name, const char *value)
{
    const string_list folders = access(value, F_OK) == 0 ? (string_list){&value, 1} : string_list_split(value, ",");
    for (size_t i = 0; i < folders.count; i++)
        add_include_folder(given, name, folders.each[i]);
}

static void take_source_flag(options *given, const char *name, const char *value)
{
    const string_list each = string_list_split(value, ",");
    for (size_t i = 0; i < each.count; i++)
        string_list_add(&given->source_flags, name, each.each[i]);
}

/* To nvcc every bare comma does. But CMake's definitions come unescaped, so a list such as `TYPES=int,float` or
 * `SIZES=1,2` stays whole. */
static bool starts_next_definition(const char *definition, const char *rest)
{
    const char *value = strchr(definition, '=');
    size_t length = 0;
    while (isalnum((unsigned char)rest[length]) || rest[length] == '_')
        length++;
    return length > 0 && !isdigit((unsigned char)*rest) &&
           (!value || rest[length] == '=' || isdigit((unsigned char)value[1]));
}

/* Unlike in other lists, quotes are part of the value. */
static void take_definitions(options *given, const char *name, const char *value)
{
    char *definition = allocate_forever(strlen(value) + 1);
    char *next = definition;
    bool is_quoted = false;
    for (int depth = 0; *value; value++) {
        if (*value == ',' && !is_quoted && depth == 0 && starts_next_definition(definition, value + 1)) {
            string_list_add(&given->source_flags, name, definition);
            definition = ++next;
        } else if (*value == '\\' && value[1]) {
            if (is_quoted)
                *next++ = *value;
            *next++ = *++value;
        } else {
            is_quoted ^= *value == '"';
            depth += is_quoted ? 0 : (strchr("({[", *value) != NULL) - (strchr(")}]", *value) != NULL);
            *next++ = *value;
        }
    }
    string_list_add(&given->source_flags, name, definition);
}

static void take_dependency_flag(options *given, const char *name, const char *value)
{
    if (is_among(name, "-M -MM -E"))
        given->goal = GOAL_TEXT;
    string_list_add(&given->dependency_flags, name);
    if (value)
        string_list_add(&given->dependency_flags, value);
}

static void take_libraries(options *given, const char *name, const char *value)
{
    const string_list each = string_list_split(value, ",");
    for (size_t i = 0; i < each.count; i++)
        if (strcmp(name, "-l") != 0 || !is_nvidias_library(each.each[i]))
            string_list_add(&given->link_flags, formatted("%s%s", name, each.each[i]));
}

static void take_linker_flags(options *given, const char *name, const char *value)
{
    const string_list each = string_list_split(value, ", ");
    for (size_t i = 0; i < each.count; i++)
        string_list_add(&given->link_flags, name, each.each[i]);
}

/* What changes a macro or a struct's layout must reach the device's side too. */
static void take_host_flag(options *given, const char *flag)
{
    if (given->open_flag) {
        if (is_among(given->open_flag, "-I -isystem -iquote -idirafter"))
            add_include_folder(given, given->open_flag, flag);
        else
            string_list_add(&given->source_flags, given->open_flag, flag);
        given->open_flag = NULL;
        return;
    }
    if (is_among(flag, "-D -U -I -include -imacros -isystem -iquote -idirafter"))
        given->open_flag = flag;
    else if (starts_with(flag, "-I"))
        add_include_folder(given, "-I", flag + 2);
    else if (starts_with(flag, "-std="))
        given->standard = flag;
    else if (is_among(flag, "-D* -U* -Wp,-D* -Wp,-U* -fshort-* -funsigned-char -fsigned-char -fpack-struct* -fms-* "
                            "-fno-exceptions"))
        string_list_add(&given->source_flags, flag);
    else if (starts_with(flag, "-l"))
        take_libraries(given, "-l", flag + 2);
    else if (is_among(flag, "-L* -Wl,* -rdynamic -static*"))
        string_list_add(&given->link_flags, flag);
    else
        string_list_add(&given->host_flags, flag);
    given->has_debug_information |= starts_with(flag, "-g") && strcmp(flag, "-g0") != 0;
    given->is_shared |= strcmp(flag, "-shared") == 0;
}

static void take_host_flags(options *given, const char *name, const char *value)
{
    (void)name;
    const string_list each = string_list_split(value, is_among(value, "-Wl,* -Wp,*") ? " " : ", ");
    for (size_t i = 0; i < each.count; i++)
        take_host_flag(given, each.each[i]);
}

static void take_level(options *given, const char *name, const char *value)
{
    take_host_flag(given, formatted("%s%s", name, strtol(value, NULL, 10) > 3 ? "3" : value));
}

static void take_switch(options *given, const char *name, const char *value)
{
    static const struct {
        const char *names;
        goal goal;
    } goals[] = {
        {"-c -dc -dw", GOAL_OBJECTS}, {"-lib", GOAL_ARCHIVE}, {"-dlink", GOAL_DEVICE_LINK}, {"-opencl", GOAL_OPENCL}};
    (void)value;
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        if (is_among(name, goals[i].names))
            given->goal = goals[i].goal;
    given->is_relocatable |= is_among(name, "-dc -dlink");
    given->has_fast_math |= strcmp(name, "-use_fast_math") == 0;
    given->is_verbose |= strcmp(name, "-v") == 0;
    if (strcmp(name, "-keep") == 0 && !given->keep_folder)
        given->keep_folder = ".";
    if (is_among(name, "-g -w -pg -shared"))
        take_host_flag(given, name);
}

static void take_language(options *given, const char *name, const char *value)
{
    if (!is_among(value, "c c++ cu"))
        quit(EXIT_USAGE, "%s takes c, c++ or cu, not '%s'", name, value);
    given->forced_language = value[1] == 'u' ? LANGUAGE_CUDA : value[1] ? LANGUAGE_CXX : LANGUAGE_C;
}

static void take_setting(options *given, const char *name, const char *value)
{
    if (strcmp(name, "-o") == 0)
        given->output = value;
    else if (strcmp(name, "-odir") == 0)
        given->output_folder = value;
    else if (strcmp(name, "-keep-dir") == 0)
        given->keep_folder = value;
    else if (strcmp(name, "-ccbin") == 0)
        given->host_compiler = access(formatted("%s/.", value), F_OK) == 0 ? formatted("%s/g++", value) : value;
    else if (strcmp(name, "-std") == 0)
        given->standard = formatted("-std=%s", value);
    else if (strcmp(name, "-rdc") == 0)
        given->is_relocatable = read_bool(name, value);
    else
        given->is_unfused = !read_bool(name, value);
}

/* Only __CUDA_ARCH__ depends on it, by which programs leave code out. Of several, the latest counts. */
static void take_architecture(options *given, const char *name, const char *value)
{
    static const unsigned known_to_clang[] = {72, 75, 80, 86, 87, 89, 90};
    (void)name;
    const char *digits = strpbrk(value, "0123456789");
    const unsigned long wanted = digits ? strtoul(digits, NULL, 10) : LATEST_ARCHITECTURE;
    for (size_t i = 0; i < COUNT_OF(known_to_clang); i++)
        if (known_to_clang[i] <= wanted && known_to_clang[i] > given->architecture)
            given->architecture = known_to_clang[i];
}

static void take_width(options *given, const char *name, const char *value)
{
    if (strcmp(value, "32") == 0)
        quit(EXIT_USAGE, "only 64-bit programs are supported");
    take_host_flag(given, formatted("%s%s", name, value));
}

static void refuse_nvidias_code(options *given, const char *name, const char *value)
{
    (void)given, (void)value;
    quit(EXIT_USAGE, "%s is for NVIDIA's own code, which Ferry does not make. --opencl writes the kernels as OpenCL C.",
         name);
}

static void answer(options *given, const char *name, const char *value)
{
    (void)given, (void)value;
    fputs(name[1] == 'h' ? "This is what 'ferry cc' runs. See 'ferry cc --help'.\n"
                         : "ferry cc " FERRY_VERSION ", for the language and runtime of CUDA 12.0\n",
          stdout);
    exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void make_toolkit_and_end(options *given, const char *name, const char *value)
{
    (void)given, (void)name;
    make_toolkit(value);
    exit(EXIT_SUCCESS);
}

static void read_line(options *given, string_list line);

static void take_file_of_options(options *given, const char *name, const char *value)
{
    static int depth;
    size_t bytes = 0;
    if (++depth > 16)
        quit(EXIT_USAGE, "%s %s names itself", name, value);
    read_line(given, string_list_split(read_file(value, &bytes), " \t\r\n"));
    depth--;
}

/* A short name, then a long one. A value follows as the next word or after `=`, and a single letter's also at once. */
static const struct known_option {
    const char *name;
    const char *long_name;
    bool has_value;
    action *take;
} known[] = {
    {"-o", "--output-file", true, take_setting},
    {"-odir", "--output-directory", true, take_setting},
    {"-keep-dir", "--keep-dir", true, take_setting},
    {"-ccbin", "--compiler-bindir", true, take_setting},
    {"-std", "--std", true, take_setting},
    {"-rdc", "--relocatable-device-code", true, take_setting},
    {"-fmad", "--fmad", true, take_setting},
    {"-arch", "--gpu-architecture", true, take_architecture},
    {"-gencode", "--generate-code", true, take_architecture},
    {"-x", "--x", true, take_language},
    {"-O", "--optimize", true, take_level},
    {"-m", "--machine", true, take_width},
    {"-I", "--include-path", true, take_folders},
    {"-isystem", "--system-include", true, take_folders},
    {"-D", "--define-macro", true, take_definitions},
    {"-U", "--undefine-macro", true, take_source_flag},
    {"-include", "--pre-include", true, take_source_flag},
    {"-l", "--library", true, take_libraries},
    {"-L", "--library-path", true, take_libraries},
    {"-Xcompiler", "--compiler-options", true, take_host_flags},
    {"-Xlinker", "--linker-options", true, take_linker_flags},
    {"-optf", "--options-file", true, take_file_of_options},
    {"-MF", "--dependency-output", true, take_dependency_flag},
    {"-MT", "--dependency-target-name", true, take_dependency_flag},
    {"-MQ", "-MQ", true, take_dependency_flag},
    {"-E", "--preprocess", false, take_dependency_flag},
    {"-M", "--generate-dependencies", false, take_dependency_flag},
    {"-MM", "--generate-nonsystem-dependencies", false, take_dependency_flag},
    {"-MD", "--generate-dependencies-with-compile", false, take_dependency_flag},
    {"-MMD", "--generate-nonsystem-dependencies-with-compile", false, take_dependency_flag},
    {"-MP", "--generate-dependency-targets", false, take_dependency_flag},
    {"-c", "--compile", false, take_switch},
    {"-dc", "--device-c", false, take_switch},
    {"-dw", "--device-w", false, take_switch},
    {"-dlink", "--device-link", false, take_switch},
    {"-link", "--link", false, take_switch},
    {"-lib", "--lib", false, take_switch},
    {"-shared", "--shared", false, take_switch},
    {"-opencl", "--opencl", false, take_switch},
    {"-use_fast_math", "--use_fast_math", false, take_switch},
    {"-g", "--debug", false, take_switch},
    {"-pg", "--profile", false, take_switch},
    {"-w", "--disable-warnings", false, take_switch},
    {"-v", "--verbose", false, take_switch},
    {"-keep", "--keep", false, take_switch},
    {"-make-toolkit", "--make-toolkit", true, make_toolkit_and_end},
    {"-h", "--help", false, answer},
    {"-V", "--version", false, answer},
    {"-ptx", "--ptx", false, refuse_nvidias_code},
    {"-cuda", "--cuda", false, refuse_nvidias_code},
    {"-cubin", "--cubin", false, refuse_nvidias_code},
    {"-fatbin", "--fatbin", false, refuse_nvidias_code},
    /* These choose or tune NVIDIA's own code, ask for less exactness, or turn on what clang always has. */
    {"-code", "--gpu-code", true, ignore},
    {"-Xptxas", "--ptxas-options", true, ignore},
    {"-Xnvlink", "--nvlink-options", true, ignore},
    {"-Xcudafe", "--cudafe-options", true, ignore},
    {"-Xfatbin", "--fatbin-options", true, ignore},
    {"-maxrregcount", "--maxrregcount", true, ignore},
    {"-ftz", "--ftz", true, ignore},
    {"-prec-div", "--prec-div", true, ignore},
    {"-prec-sqrt", "--prec-sqrt", true, ignore},
    {"-cudart", "--cudart", true, ignore},
    {"-default-stream", "--default-stream", true, ignore},
    {"-diag-suppress", "--diag-suppress", true, ignore},
    {"-Werror", "--Werror", true, ignore},
    {"-t", "--threads", true, ignore},
    {"-G", "--device-debug", false, ignore},
    {"-lineinfo", "--generate-line-info", false, ignore},
    {"-dlto", "--dlink-time-opt", false, ignore},
    {"-res-usage", "--resource-usage", false, ignore},
    {"-extra-device-vectorization", "--extra-device-vectorization", false, ignore},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", false, ignore},
    {"-expt-extended-lambda", "--expt-extended-lambda", false, ignore},
    {"-extended-lambda", "--extended-lambda", false, ignore},
    {"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets", false, ignore},
    {"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler", false, ignore},
    {"-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker", false, ignore},
    {"-allow-unsupported-compiler", "--allow-unsupported-compiler", false, ignore},
};

static const char *after_name(const char *word, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(word, name, length) == 0 && (word[length] == '\0' || word[length] == '=') ? word + length : NULL;
}

/* `*value` is NULL unless the word holds it. */
static const struct known_option *find_option(const char *word, const char **value)
{
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const char *rest = after_name(word, known[i].name);
        rest = rest ? rest : after_name(word, known[i].long_name);
        *value = rest && *rest ? rest + 1 : NULL;
        if (rest && (known[i].has_value || !*rest))
            return &known[i];
    }
    *value = word + 2;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strchr("OmIDUlL", known[i].name[1]) && !known[i].name[2] && word[1] == known[i].name[1])
            return &known[i];
    return NULL;
}

static void read_line(options *given, string_list line)
{
    for (size_t i = 0; i < line.count; i++) {
        const char *word = line.each[i];
        const char *value = NULL;
        const struct known_option *option = word[0] == '-' && word[1] ? find_option(word, &value) : NULL;
        if (option && option->has_value && !value && ++i == line.count)
            quit(EXIT_USAGE, "%s needs a value", word);
        if (option)
            option->take(given, option->name, option->has_value && !value ? line.each[i] : value);
        else if (word[0] != '-')
            string_list_add(&given->inputs, word);
        else if (is_among(word, "-f* -W* -g0 -g1 -g2 -g3 -ggdb* -pthread -pedantic* -pipe -rdynamic -static-*"))
            take_host_flag(given, word);
        else
            quit(EXIT_USAGE, "unknown option '%s'. Put -Xcompiler before one for the host. See 'ferry cc --help'.",
                 word);
    }
}

language language_of(const options *given, const char *input)
{
    const char *suffix = suffix_of(input);
    if (is_among(suffix, ".o .obj .a .so .lo") || strstr(base_name(input), ".so."))
        return LANGUAGE_NONE;
    if (given->forced_language != LANGUAGE_NONE)
        return given->forced_language;
    if (!is_among(suffix, ".cu .c .cpp .cc .cxx .C"))
        quit(EXIT_USAGE, "%s: its name does not tell its language. Give -x cu, -x c++ or -x c.", input);
    return strcmp(suffix, ".cu") == 0 ? LANGUAGE_CUDA : strcmp(suffix, ".c") == 0 ? LANGUAGE_C : LANGUAGE_CXX;
}

options options_read(string_list line)
{
    options given = {.architecture = EARLIEST_ARCHITECTURE};
    read_line(&given, line);

    /* Compilers search CPATH before Ferry's headers, so it is filtered in the same way as -I. */
    const char *path = getenv("CPATH");
    const string_list folders = string_list_split(path ? path : "", ":");
    for (size_t i = 0; i < folders.count; i++)
        add_include_folder(&given, "-I", folders.each[i]);
    unsetenv("CPATH");

    if (given.open_flag)
        quit(EXIT_USAGE, "%s needs a value", given.open_flag);
    if (given.inputs.count == 0)
        quit(EXIT_USAGE, "there is no input file. See 'ferry cc --help'.");
    for (size_t i = 0; i < given.inputs.count; i++) {
        require_file(given.inputs.each[i]);
        if (given.output && is_same_file(given.inputs.each[i], given.output))
            quit(EXIT_USAGE, "%s is an input, and would be overwritten as the output", given.output);
    }
    return given;
}
