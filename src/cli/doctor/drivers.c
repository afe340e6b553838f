/* The loader, the files that register drivers with it, and each driver by itself. */
#include "diagnosis.h"

#include <stdlib.h>
#include <string.h>

#define SYSTEM_FOLDER "/etc/OpenCL/vendors"

/* Where a library's name came from. */
typedef struct {
    const char *origin; /* a file's path or a variable's name */
    bool is_file;
    const char *library;
} registration;

typedef struct {
    subprocess_result result;
    os_words platform; /* the first that has devices */
    size_t devices;
    bool has_gpu_of[VENDOR_COUNT + 1];
} driver_info;

typedef struct {
    diagnosis *run;
    const char *folder;
    size_t files;
} folder_walk;

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void on_loader_report(const char *key, const char *value, void *context)
{
    (void)key;
    *(os_words *)context = format_text("%s", value);
}

void examine_loader(diagnosis *run)
{
    os_words file = {""};
    const subprocess_result result =
        run_probe(run, "loader", "", (subprocess){.on_report = on_loader_report, .context = &file});
    run->has_loader = result.end == SUBPROCESS_DONE;
    if (run->has_loader)
        report_ok(LAYER_LOADER, file.text);
    else if (variable("FERRY_OPENCL_LIBRARY"))
        report_broken(run, LAYER_LOADER,
                      format_text("FERRY_OPENCL_LIBRARY names no usable loader: %s", result.message.text).text,
                      unset_command("FERRY_OPENCL_LIBRARY").text);
    else
        report_broken(run, LAYER_LOADER, format_text("there is no usable OpenCL loader: %s", result.message.text).text,
                      install_command(run, &loader_package).text);
}

static void on_driver_report(const char *key, const char *value, void *context)
{
    driver_info *facts = context;
    if (strcmp(key, "device") == 0) {
        facts->devices++;
        facts->has_gpu_of[vendor_with_pci_id(strtoul(value, NULL, 10))] = true;
    } else if (facts->devices == 0) {
        facts->platform = format_text("%s", value);
    }
}

static driver_info try_driver(const diagnosis *run, const char *library)
{
    driver_info facts = {0};
    facts.result = run_probe(run, "driver", library, (subprocess){.on_report = on_driver_report, .context = &facts});
    return facts;
}

static void note_vendors(diagnosis *run, const char *library, const driver_info *facts)
{
    const vendor_id maker = vendor_of_library(library);
    for (vendor_id id = 0; id < VENDOR_COUNT; id++) {
        vendor_state *state = &run->vendors[id];
        const bool is_mesa = vendors[id].mesa_driver && strstr(library, "RusticlOpenCL");
        state->has_gpu |= facts->has_gpu_of[id];
        state->has_driver |= id == maker || is_mesa || facts->has_gpu_of[id];
        if (facts->result.end == SUBPROCESS_DONE && (id == maker || (is_mesa && !*state->idle_driver.text)))
            state->idle_driver = format_text("%s", library);
    }
}

static os_words unregister_command(const registration *entry)
{
    if (!entry->is_file)
        return format_text("unset %s", entry->origin);
    return format_text("%smv %s %s", as_root(), quoted(entry->origin).text,
                       quoted(format_text("%s.off", entry->origin).text).text);
}

static void explain_unloadable(diagnosis *run, const registration *entry, const char *reason)
{
    const vendor_id maker = vendor_of_library(entry->library);
    /* The system's message starts with the file that it could not use: the library, or one that that needs. */
    const size_t length = strlen(entry->library);
    const bool is_missing =
        strncmp(reason, entry->library, length) == 0 && reason[length] == ':' && strstr(reason, "No such file");
    const os_words otherwise = format_text("or, if that driver is not wanted: %s", unregister_command(entry).text);
    if (!is_missing) {
        report_broken(run, LAYER_DRIVER, format_text("%s cannot be loaded: %s", entry->library, reason).text,
                      format_text("reinstall the driver, with the libraries that it needs\n%s", otherwise.text).text);
        return;
    }
    os_words remedy = unregister_command(entry);
    if (maker == VENDOR_NVIDIA && run->container)
        remedy = format_text("start the container with: %s\n%s", vendors[maker].container_options, otherwise.text);
    else if (maker != VENDOR_COUNT)
        remedy = format_text("%s\n%s", install_command(run, &vendors[maker].runtime).text, otherwise.text);
    else if (strstr(entry->library, "libpocl"))
        remedy = format_text("%s\n%s", install_command(run, &cpu_package).text, otherwise.text);
    report_broken(run, LAYER_ICD_FILE, format_text("%s names %s, which is missing", entry->origin, entry->library).text,
                  remedy.text);
}

static void examine_registration(diagnosis *run, const registration *entry)
{
    const driver_info facts = try_driver(run, entry->library);
    const subprocess_result *result = &facts.result;
    note_vendors(run, entry->library, &facts);
    if (result->end == SUBPROCESS_FAILED && result->status == FERRY_ERR_IO) {
        explain_unloadable(run, entry, result->message.text);
        return;
    }
    report_ok(LAYER_ICD_FILE, format_text("%s names %s", entry->origin, entry->library).text);
    if (result->end != SUBPROCESS_DONE) {
        run->driver_dies |= result->end == SUBPROCESS_DIED;
        report_broken(run, LAYER_DRIVER, format_text("%s %s", entry->library, result->message.text).text,
                      format_text("%s\nor reinstall that driver", unregister_command(entry).text).text);
    } else if (facts.devices == 0) {
        report_note(LAYER_DRIVER, format_text("%s loads, and offers no device", entry->library).text);
    } else {
        report_ok(LAYER_DRIVER, format_text("%s offers %zu device%s, as %s", entry->library, facts.devices,
                                            facts.devices == 1 ? "" : "s", facts.platform.text)
                                    .text);
        if (run->platform_count < MAX_DRIVERS)
            run->platforms[run->platform_count++] = (working_platform){
                facts.platform, format_text("%s", entry->library), strcmp(entry->origin, "OCL_ICD_FILENAMES") == 0};
    }
}

static void examine_icd_file(diagnosis *run, const char *path)
{
    os_words contents;
    const registration entry = {path, true, contents.text};
    if (!os_read_start(path, &contents)) {
        const bool is_denied = strstr(contents.text, "denied");
        report_broken(run, LAYER_ICD_FILE, format_text("%s cannot be read (%s)", path, contents.text).text,
                      is_denied ? format_text("%schmod a+r %s", as_root(), quoted(path).text).text
                                : unregister_command(&entry).text);
        return;
    }
    /* Loaders take off one line feed, and nothing else. */
    size_t length = strlen(contents.text);
    if (length > 0 && contents.text[length - 1] == '\n')
        contents.text[--length] = '\0';
    const char *name = contents.text + strspn(contents.text, " \t\r\n");
    size_t name_length = strcspn(name, "\r\n");
    while (name_length > 0 && strchr(" \t", name[name_length - 1]))
        name_length--;

    if (name_length == 0)
        report_broken(run, LAYER_ICD_FILE, format_text("%s is empty", path).text, unregister_command(&entry).text);
    else if (name_length < length)
        report_broken(
            run, LAYER_ICD_FILE,
            format_text("%s holds more than a library's name: spaces, a carriage return or a second line", path).text,
            format_text("echo %s | %stee %s", quoted(format_text("%.*s", (int)name_length, name).text).text, as_root(),
                        quoted(path).text)
                .text);
    else
        examine_registration(run, &entry);
}

static bool is_icd_name(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && strcmp(ending, ".icd") == 0;
}

static void examine_file(const char *name, void *context)
{
    folder_walk *walk = context;
    if (!is_icd_name(name))
        return;
    walk->files++;
    examine_icd_file(walk->run, format_text("%s/%s", walk->folder, name).text);
}

static void examine_folder(diagnosis *run, const char *folder)
{
    folder_walk walk = {run, folder, 0};
    if (!os_list_names(folder, examine_file, &walk) && os_path_kind_of(folder) == OS_PATH_FOLDER)
        report_broken(run, LAYER_ICD_FILE, format_text("%s cannot be read", folder).text,
                      format_text("%schmod a+rx %s", as_root(), quoted(folder).text).text);
    else if (walk.files == 0)
        report_note(LAYER_ICD_FILE, format_text("there is no .icd file in %s", folder).text);
}

/* The variable that takes the place of the system's folder, or NULL. */
static const char *redirection(const diagnosis *run)
{
    if (variable("OCL_ICD_VENDORS"))
        return "OCL_ICD_VENDORS";
    return !*run->root && variable("OPENCL_VENDOR_PATH") ? "OPENCL_VENDOR_PATH" : NULL;
}

/* ocl-icd takes a folder, one .icd file or a library. */
static void examine_redirection(diagnosis *run, const char *name)
{
    const char *chosen = variable(name);
    const os_words beside = rooted(run, format_text(SYSTEM_FOLDER "/%s", chosen).text);
    const char *path = !strchr(chosen, '/') && os_path_kind_of(beside.text) == OS_PATH_OTHER ? beside.text : chosen;
    const os_path_kind kind = os_path_kind_of(path);
    if (kind == OS_PATH_FOLDER)
        examine_folder(run, path);
    else if (kind == OS_PATH_OTHER && is_icd_name(path))
        examine_icd_file(run, path);
    else
        examine_registration(run, &(registration){name, false, chosen});
}

static os_words register_command(const diagnosis *run, const vendor *maker, const char *library)
{
    const char *name = redirection(run);
    const bool is_folder = name && os_path_kind_of(variable(name)) == OS_PATH_FOLDER;
    const os_words usual = rooted(run, format_text(SYSTEM_FOLDER "/%s", maker->icd_file).text);
    if (name && (!is_folder || os_path_kind_of(usual.text) != OS_PATH_MISSING))
        return format_text("unset %s", name);
    const os_words folder = quoted(name ? variable(name) : rooted(run, SYSTEM_FOLDER).text);
    return format_text("%smkdir -p %s && echo %s | %stee %s/%s", as_root(), folder.text, quoted(library).text,
                       as_root(), folder.text, maker->icd_file);
}

static void explain_unregistered(diagnosis *run, const vendor *maker, const char *library, const driver_info *facts)
{
    const bool is_mounted = run->container && maker == &vendors[VENDOR_NVIDIA];
    os_words problem = format_text("%s's driver %s is %s, but no ICD file names it", maker->name, library,
                                   is_mounted ? "mounted in this container" : "installed");
    os_words remedy = register_command(run, maker, library);
    if (facts->devices > 0) {
        problem = format_text("%s, so its %zu device%s hidden", problem.text, facts->devices,
                              facts->devices == 1 ? " is" : "s are");
        if (run->has_loader && !run->driver_dies && variable_makes_visible(run, library, facts->platform.text))
            remedy =
                format_text("%s\nor, for this shell: export OCL_ICD_FILENAMES=%s", remedy.text, quoted(library).text);
    }
    report_broken(run, LAYER_ICD_FILE, problem.text, remedy.text);
}

static void look_for_unregistered(diagnosis *run, vendor_id id)
{
    for (const char *const *name = vendors[id].libraries; *name && !run->vendors[id].has_driver; name++) {
        const os_words library =
            format_text("%s%s%s", run->root, *run->root && **name != '/' ? "/usr/lib/" : "", *name);
        const driver_info facts = try_driver(run, library.text);
        if (facts.result.end == SUBPROCESS_FAILED && facts.result.status == FERRY_ERR_IO)
            continue;
        note_vendors(run, library.text, &facts);
        if (facts.result.end == SUBPROCESS_DONE)
            explain_unregistered(run, &vendors[id], library.text, &facts);
        else
            report_note(LAYER_DRIVER,
                        format_text("%s, which no ICD file names, %s", library.text, facts.result.message.text).text);
    }
}

void examine_drivers(diagnosis *run)
{
    const char *listed = variable("OCL_ICD_FILENAMES");
    for (const char *rest = listed ? listed : ""; *rest; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");
        if (length > 0)
            examine_registration(
                run, &(registration){"OCL_ICD_FILENAMES", false, format_text("%.*s", (int)length, rest).text});
        rest += length;
    }
    if (redirection(run))
        examine_redirection(run, redirection(run));
    else
        examine_folder(run, rooted(run, SYSTEM_FOLDER).text);
    for (vendor_id id = 0; id < VENDOR_COUNT; id++)
        look_for_unregistered(run, id);
}
