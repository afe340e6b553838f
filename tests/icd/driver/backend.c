#include "icd/driver/backend.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const cl_icd_dispatch *pocl;
cl_device_id pocl_device;
cl_context pocl_context;

typedef struct {
    char *source;
    char *options;
    cl_program program;
    cl_int code;
    char *log;
    list_link link;
} build;

static bool find_library(char *name, int room)
{
    const char *given = getenv("STRICT_ICD_POCL");
    FILE *file = fopen(given ? given : "/etc/OpenCL/vendors/pocl.icd", "r");
    if (!file)
        return false;
    const bool found = fgets(name, room, file) != NULL;
    fclose(file);
    if (found)
        name[strcspn(name, "\r\n")] = '\0';
    return found;
}

bool backend_exists(void)
{
    char name[4096];
    return find_library(name, sizeof name);
}

static void require(bool holds)
{
    if (holds)
        return;
    fputs("strict driver: pocl does not start. Install it, or set STRICT_ICD_POCL to its .icd file.\n", stderr);
    abort();
}

static void load(void)
{
    char name[4096];
    require(find_library(name, sizeof name));
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    require(library != NULL);
    void *(*find)(const char *) = NULL;
    *(void **)&find = dlsym(library, "clGetExtensionFunctionAddress");
    require(find != NULL);
    clIcdGetPlatformIDsKHR_fn list_platforms = NULL;
    *(void **)&list_platforms = find("clIcdGetPlatformIDsKHR");
    cl_platform_id platform = NULL;
    require(list_platforms && list_platforms(1, &platform, NULL) == CL_SUCCESS);

    pocl = platform->dispatch;
    require(pocl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &pocl_device, NULL) == CL_SUCCESS);
    pocl_context = pocl->clCreateContext(NULL, 1, &pocl_device, NULL, NULL, NULL);
    require(pocl_context != NULL);
}

cl_command_queue backend_queue(void)
{
    static _Thread_local cl_command_queue queue;
    if (!queue)
        queue = pocl->clCreateCommandQueue(pocl_context, pocl_device, 0, NULL);
    return queue;
}

static char *joined(const char *a, const char *b, const char *c)
{
    char *whole = NULL;
    if (asprintf(&whole, "%s%s%s", a, b, c) < 0)
        abort();
    return whole;
}

static bool may_use(const char *source, const char *word)
{
    return strstr(source, word) || strstr(source, "#include");
}

/* Hides the features that pocl has and the model lacks, but only in sources that can notice. pocl's cache tells sources
 * apart by each directive, and would otherwise compile again what it already has from other runs. */
static char *restrict_source(const model *limits, const char *source)
{
#define UNDEFINE(macro) "#ifdef " macro "\n#undef " macro "\n#endif\n"
#define WITHOUT(type) "#define " type " " type "_requires_cl_khr_fp64\n"
    static const char no_fp64[] = "#undef cl_khr_fp64\n#undef __opencl_c_fp64\n" WITHOUT("double") WITHOUT("double2")
        WITHOUT("double3") WITHOUT("double4") WITHOUT("double8") WITHOUT("double16");
    static const char never[] = UNDEFINE("cl_khr_fp16") UNDEFINE("cl_khr_subgroups") UNDEFINE("cl_intel_subgroups")
        UNDEFINE("__opencl_c_subgroups");
#undef WITHOUT
#undef UNDEFINE
    const bool hides_fp64 = !model_has(limits, "cl_khr_fp64") && (may_use(source, "double") || may_use(source, "fp64"));
    const bool hides_images = limits->image_side == 0 && may_use(source, "__IMAGE_SUPPORT__");
    char *lacking = joined(hides_fp64 ? no_fp64 : "", hides_images ? "#undef __IMAGE_SUPPORT__\n" : "", never);
    char *whole = joined(lacking, "#line 1\n", source);
    free(lacking);
    return whole;
}

static void compile(build *made)
{
    const char *source = made->source;
    made->program = pocl->clCreateProgramWithSource(pocl_context, 1, &source, NULL, NULL);
    made->code = pocl->clBuildProgram(made->program, 1, &pocl_device, made->options, NULL, NULL);
    size_t bytes = 0;
    pocl->clGetProgramBuildInfo(made->program, pocl_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    made->log = allocate_zeroed(bytes + 1);
    pocl->clGetProgramBuildInfo(made->program, pocl_device, CL_PROGRAM_BUILD_LOG, bytes, made->log, NULL);
}

static const build *find_or_compile(build wanted)
{
    static list builds;
    const bool reads_files = strstr(wanted.source, "#include") != NULL;
    for (list_link *link = builds.first; link && !reads_files; link = link->next) {
        const build *known = CONTAINER_OF(link, build, link);
        if (strcmp(known->source, wanted.source) == 0 && strcmp(known->options, wanted.options) == 0) {
            free(wanted.source);
            free(wanted.options);
            return known;
        }
    }
    build *made = duplicate(&wanted, sizeof wanted);
    compile(made);
    list_append(&builds, &made->link);
    return made;
}

cl_int backend_build(const model *limits, const char *source, const char *options, cl_program *program,
                     const char **log)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const char *argument_info = strstr(options, "-cl-kernel-arg-info") ? "" : "-cl-kernel-arg-info ";
    pthread_mutex_lock(&lock);
    if (!pocl)
        load();
    const build *made = find_or_compile(
        (build){.source = restrict_source(limits, source), .options = joined(argument_info, options, "")});
    pthread_mutex_unlock(&lock);
    *program = made->program;
    *log = made->log;
    return made->code;
}
