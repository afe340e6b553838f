/* What lies under the drivers: the cards on the bus, their device nodes, and the container. */
#include "diagnosis.h"

#include <stdlib.h>
#include <string.h>

#define PCI_FOLDER "/sys/bus/pci/devices"

enum {
    PCI_DISPLAY = 0x03,
    PCI_ACCELERATOR = 0x12
};

typedef struct {
    diagnosis *run;
    size_t cards[VENDOR_COUNT];
    bool lacks_module[VENDOR_COUNT];
} bus_walk;

typedef struct {
    diagnosis *run;
    vendor_id maker;
    os_words folder;
    const char *start; /* of the nodes' names */
    bool is_numbered;
    size_t found;
} node_walk;

static bool exists(const diagnosis *run, const char *path)
{
    return os_path_kind_of(rooted(run, path).text) != OS_PATH_MISSING;
}

/* "" if it cannot be read. */
static os_words read_attribute(const diagnosis *run, const char *path)
{
    os_words fact;
    return os_read_start(rooted(run, path).text, &fact) ? fact : (os_words){""};
}

const char *find_container(const diagnosis *run)
{
    const os_words groups = read_attribute(run, "/proc/1/cgroup");
    if (strstr(groups.text, "kubepods") || (!*run->root && getenv("KUBERNETES_SERVICE_HOST")))
        return "Kubernetes";
    if (exists(run, "/run/.containerenv"))
        return "Podman";
    if (exists(run, "/.dockerenv") || strstr(groups.text, "/docker"))
        return "Docker";
    if (exists(run, "/.singularity.d"))
        return "Apptainer";
    const bool is_marked = exists(run, "/run/systemd/container") || strstr(groups.text, "/lxc") ||
                           (!*run->root && (getenv("container") || getenv("NVIDIA_VISIBLE_DEVICES")));
    return is_marked ? "Linux" : NULL;
}

/* The kernel module that is bound to a card, or "". */
static os_words module_of(const diagnosis *run, const char *address)
{
    const os_words facts = read_attribute(run, format_text(PCI_FOLDER "/%s/uevent", address).text);
    const char *line = strstr(facts.text, "DRIVER=");
    const char *name = line ? line + strlen("DRIVER=") : "";
    return format_text("%.*s", (int)strcspn(name, "\n"), name);
}

static void examine_card(const char *address, void *context)
{
    bus_walk *walk = context;
    diagnosis *run = walk->run;
    const vendor_id id = vendor_with_pci_id(
        strtoul(read_attribute(run, format_text(PCI_FOLDER "/%s/vendor", address).text).text, NULL, 16));
    const unsigned long class =
        strtoul(read_attribute(run, format_text(PCI_FOLDER "/%s/class", address).text).text, NULL, 16) >> 16;
    /* AMD's compute cards call themselves accelerators, as do Intel's neural processors. */
    if (id == VENDOR_COUNT || (class != PCI_DISPLAY && !(class == PCI_ACCELERATOR && id == VENDOR_AMD)))
        return;

    const vendor *maker = &vendors[id];
    const os_words module = module_of(run, address);
    const os_words card = format_text("the %s GPU at %s", maker->name, address);
    if (strcmp(module.text, "vfio-pci") == 0) {
        report_note(LAYER_GPU, format_text("%s is set aside for a virtual machine", card.text).text);
        return;
    }
    walk->cards[id]++;
    const bool is_nouveau = strcmp(module.text, "nouveau") == 0;
    /* A sandbox shows no module, although there is one. */
    if (run->vendors[id].has_gpu || run->container || (*module.text && !is_nouveau)) {
        report_ok(LAYER_GPU,
                  format_text("%s%s%s", card.text, *module.text ? " has the module " : "", module.text).text);
        return;
    }
    walk->lacks_module[id] = true;
    if (is_nouveau)
        report_broken(run, LAYER_GPU,
                      format_text("%s has the module nouveau, which NVIDIA's OpenCL cannot use", card.text).text,
                      "install NVIDIA's own driver, and restart the machine");
    else
        report_broken(run, LAYER_GPU, format_text("%s has no kernel module", card.text).text,
                      format_text("%smodprobe %s\nIf that fails, install the module, and see `dmesg` for the reason.",
                                  as_root(), maker->module)
                          .text);
}

static os_words access_remedy(const diagnosis *run, const vendor *maker, const char *path, os_node_access access)
{
    const os_node_group group = os_node_group_of(path);
    if (access == OS_NODE_DEAD)
        return format_text("see `dmesg` for what the module %s reports, and restart the machine", maker->module);
    if (access == OS_NODE_FORBIDDEN)
        return run->container ? format_text("start the container with: %s", maker->container_options)
                              : format_text("ask the job scheduler or the sandbox for the GPU, as in: srun --gpus=1");
    if (!group.may_use || group.number == 0)
        return format_text("%schmod a+rw %s", as_root(), quoted(path).text);
    if (run->container)
        return format_text("start the container with: --group-add %lu", group.number);
    const os_words name = *group.name ? quoted(group.name) : format_text("%lu", group.number);
    return format_text("%susermod -aG %s \"$USER\"\nand log in again", as_root(), name.text);
}

static void on_node_report(const char *key, const char *value, void *context)
{
    (void)key;
    *(os_node_access *)context = (os_node_access)strtol(value, NULL, 10);
}

static void examine_node(const char *name, void *context)
{
    node_walk *walk = context;
    diagnosis *run = walk->run;
    if (strncmp(name, walk->start, strlen(walk->start)) != 0)
        return;
    const char *number = name + strlen(walk->start);
    if (walk->is_numbered != (*number != '\0') || number[strspn(number, "0123456789")] != '\0')
        return;
    /* Every vendor's cards have render nodes. */
    const os_words owner = read_attribute(run, format_text("/sys/class/drm/%s/device/vendor", name).text);
    if (*owner.text && vendor_with_pci_id(strtoul(owner.text, NULL, 16)) != walk->maker)
        return;

    walk->found++;
    const os_words path = format_text("%s/%s", walk->folder.text, name);
    os_node_access access = OS_NODE_DEAD;
    const subprocess_result result =
        run_probe(run, "node", path.text, (subprocess){.on_report = on_node_report, .context = &access});
    const os_words problem = format_text("%s %s", path.text, result.message.text);
    if (result.end == SUBPROCESS_DONE)
        report_ok(LAYER_NODE, format_text("%s opens", path.text).text);
    else if (run->vendors[walk->maker].has_gpu) /* as when a scheduler gives a job one card of several */
        report_note(LAYER_NODE, problem.text);
    else
        report_broken(run, LAYER_NODE, problem.text, access_remedy(run, &vendors[walk->maker], path.text, access).text);
}

static void examine_nodes(diagnosis *run, vendor_id id, bool has_card)
{
    vendor_state *state = &run->vendors[id];
    for (const char *const *node = vendors[id].nodes; *node; node++) {
        /* Only ROCm opens it. */
        if (strcmp(*node, "/dev/kfd") == 0 && *state->idle_driver.text &&
            vendor_of_library(state->idle_driver.text) != VENDOR_AMD)
            continue;
        const char *name = strrchr(*node, '/') + 1;
        const os_words start = format_text("%.*s", (int)strcspn(name, "*"), name);
        node_walk walk = {run,
                          id,
                          format_text("%s%.*s", run->root, (int)(name - 1 - *node), *node),
                          start.text,
                          strchr(name, '*') != NULL,
                          0};
        os_list_names(walk.folder.text, examine_node, &walk);
        if (walk.found > 0 || state->has_gpu || !has_card)
            continue;
        state->lacks_nodes = true;
        const os_words problem = format_text("%s is missing", rooted(run, *node).text);
        if (run->container)
            report_note(LAYER_NODE, problem.text);
        else
            report_broken(run, LAYER_NODE, problem.text,
                          id == VENDOR_NVIDIA ? format_text("%snvidia-modprobe -u -c 0", as_root()).text
                                              : format_text("%smodprobe %s", as_root(), vendors[id].module).text);
    }
}

/* For a card whose driver loads and whose nodes open. */
static void explain_idle_driver(diagnosis *run, vendor_id id)
{
    const vendor *maker = &vendors[id];
    const char *library = run->vendors[id].idle_driver.text;
    os_words remedy = format_text("install a driver that supports this card and matches the loaded module %s; after an "
                                  "upgrade, restart the machine",
                                  maker->module);
    if (vendor_of_library(library) != id)
        remedy = format_text("export RUSTICL_ENABLE=%s", maker->mesa_driver);
    else if (getenv(maker->hiding_variable))
        remedy = format_text("unset %s", maker->hiding_variable);
    report_broken(run, LAYER_DRIVER, format_text("%s does not offer the %s GPU", library, maker->name).text,
                  remedy.text);
}

static void examine_vendor(diagnosis *run, vendor_id id, bool has_card)
{
    const vendor_state *state = &run->vendors[id];
    if (!has_card && !state->has_gpu)
        return;
    const size_t problems = run->problems;
    examine_nodes(run, id, has_card);
    if (state->has_gpu || (run->container && state->lacks_nodes))
        return;
    if (!state->has_driver)
        report_broken(run, LAYER_DRIVER,
                      format_text("there is an %s GPU, but no OpenCL driver for it", vendors[id].name).text,
                      run->container && id == VENDOR_NVIDIA
                          ? format_text("start the container with: %s", vendors[id].container_options).text
                          : install_command(run, &vendors[id].runtime).text);
    else if (run->problems == problems && *state->idle_driver.text)
        explain_idle_driver(run, id);
}

void examine_gpus(diagnosis *run)
{
    bus_walk walk = {.run = run};
    os_list_names(rooted(run, PCI_FOLDER).text, examine_card, &walk);
    const bool sees_cards = walk.cards[VENDOR_NVIDIA] + walk.cards[VENDOR_AMD] + walk.cards[VENDOR_INTEL] > 0;
    if (!sees_cards)
        report_note(LAYER_GPU, "no AMD, Intel or NVIDIA GPU can be seen on the PCI bus");
    for (vendor_id id = 0; id < VENDOR_COUNT; id++) {
        /* A sandbox may hide the bus. The first node is the vendor's own, unless it is a render node. */
        const bool has_card = sees_cards ? walk.cards[id] > 0 : exists(run, vendors[id].nodes[0]);
        if (!walk.lacks_module[id])
            examine_vendor(run, id, has_card);
    }
}

void examine_container(diagnosis *run)
{
    if (!run->container)
        return;
    const size_t problems = run->problems;
    for (vendor_id id = 0; id < VENDOR_COUNT; id++) {
        if (run->vendors[id].lacks_nodes)
            report_broken(
                run, LAYER_CONTAINER,
                format_text("this %s container was not given the host's %s GPU", run->container, vendors[id].name).text,
                format_text("start the container with: %s\n(those are Docker's options)", vendors[id].container_options)
                    .text);
    }
    if (run->problems == problems)
        report_note(LAYER_CONTAINER, format_text("this is a %s container", run->container).text);
}
