/* What lies under the drivers: the cards on the bus, their device nodes, and the container. */
#include "visit.h"

#include <stdlib.h>
#include <string.h>

#define PCI_FOLDER "/sys/bus/pci/devices"

enum {
    PCI_DISPLAY = 0x03,
    PCI_ACCELERATOR = 0x12
};

typedef struct {
    visit *run;
    size_t cards[VENDOR_COUNT];
    bool lacks_module[VENDOR_COUNT];
} bus_walk;

typedef struct {
    visit *run;
    vendor_id maker;
    os_words folder;
    const char *start; /* of the nodes' names */
    bool is_numbered;
    size_t found;
} node_walk;

static bool exists(const visit *run, const char *path)
{
    return os_path_kind_of(rooted(run, path).words) != OS_PATH_MISSING;
}

/* "" if it cannot be read. */
static os_words read_fact(const visit *run, const char *path)
{
    os_words fact;
    return os_read_start(rooted(run, path).words, &fact) ? fact : (os_words){""};
}

const char *find_container(const visit *run)
{
    const os_words groups = read_fact(run, "/proc/1/cgroup");
    if (strstr(groups.words, "kubepods") || (!*run->root && getenv("KUBERNETES_SERVICE_HOST")))
        return "Kubernetes";
    if (exists(run, "/run/.containerenv"))
        return "Podman";
    if (exists(run, "/.dockerenv") || strstr(groups.words, "/docker"))
        return "Docker";
    if (exists(run, "/.singularity.d"))
        return "Apptainer";
    const bool is_marked = exists(run, "/run/systemd/container") || strstr(groups.words, "/lxc") ||
                           (!*run->root && (getenv("container") || getenv("NVIDIA_VISIBLE_DEVICES")));
    return is_marked ? "Linux" : NULL;
}

/* The kernel module that is bound to a card, or "". */
static os_words module_of(const visit *run, const char *address)
{
    const os_words facts = read_fact(run, words_from(PCI_FOLDER "/%s/uevent", address).words);
    const char *line = strstr(facts.words, "DRIVER=");
    const char *name = line ? line + strlen("DRIVER=") : "";
    return words_from("%.*s", (int)strcspn(name, "\n"), name);
}

static void visit_card(const char *address, void *context)
{
    bus_walk *walk = context;
    visit *run = walk->run;
    const vendor_id id =
        vendor_with_pci_id(strtoul(read_fact(run, words_from(PCI_FOLDER "/%s/vendor", address).words).words, NULL, 16));
    const unsigned long class =
        strtoul(read_fact(run, words_from(PCI_FOLDER "/%s/class", address).words).words, NULL, 16) >> 16;
    /* AMD's compute cards call themselves accelerators, as do Intel's neural processors. */
    if (id == VENDOR_COUNT || (class != PCI_DISPLAY && !(class == PCI_ACCELERATOR && id == VENDOR_AMD)))
        return;

    const vendor *maker = &vendors[id];
    const os_words module = module_of(run, address);
    const os_words card = words_from("the %s GPU at %s", maker->name, address);
    if (strcmp(module.words, "vfio-pci") == 0) {
        say_note(LAYER_GPU, words_from("%s is set aside for a virtual machine", card.words).words);
        return;
    }
    walk->cards[id]++;
    const bool is_nouveau = strcmp(module.words, "nouveau") == 0;
    /* A sandbox shows no module, although there is one. */
    if (run->vendors[id].has_gpu || run->container || (*module.words && !is_nouveau)) {
        say_ok(LAYER_GPU,
               words_from("%s%s%s", card.words, *module.words ? " has the module " : "", module.words).words);
        return;
    }
    walk->lacks_module[id] = true;
    if (is_nouveau)
        say_broken(run, LAYER_GPU,
                   words_from("%s has the module nouveau, which NVIDIA's OpenCL cannot use", card.words).words,
                   "install NVIDIA's own driver, and restart the machine");
    else
        say_broken(run, LAYER_GPU, words_from("%s has no kernel module", card.words).words,
                   words_from("%smodprobe %s\nIf that fails, install the module, and see `dmesg` for the reason.",
                              as_root(), maker->module)
                       .words);
}

static os_words access_remedy(const visit *run, const vendor *maker, const char *path, os_node_access access)
{
    const os_node_group group = os_node_group_of(path);
    if (access == OS_NODE_DEAD)
        return words_from("see `dmesg` for what the module %s reports, and restart the machine", maker->module);
    if (access == OS_NODE_FORBIDDEN)
        return run->container ? words_from("start the container with: %s", maker->container_options)
                              : words_from("ask the job scheduler or the sandbox for the GPU, as in: srun --gpus=1");
    if (!group.may_use || group.number == 0)
        return words_from("%schmod a+rw %s", as_root(), quoted(path).words);
    if (run->container)
        return words_from("start the container with: --group-add %lu", group.number);
    const os_words name = *group.name ? quoted(group.name) : words_from("%lu", group.number);
    return words_from("%susermod -aG %s \"$USER\"\nand log in again", as_root(), name.words);
}

static void hear_node(const char *key, const char *value, void *listener)
{
    (void)key;
    *(os_node_access *)listener = (os_node_access)strtol(value, NULL, 10);
}

static void visit_node(const char *name, void *context)
{
    node_walk *walk = context;
    visit *run = walk->run;
    if (strncmp(name, walk->start, strlen(walk->start)) != 0)
        return;
    const char *number = name + strlen(walk->start);
    if (walk->is_numbered != (*number != '\0') || number[strspn(number, "0123456789")] != '\0')
        return;
    /* Every maker's cards have render nodes. */
    const os_words owner = read_fact(run, words_from("/sys/class/drm/%s/device/vendor", name).words);
    if (*owner.words && vendor_with_pci_id(strtoul(owner.words, NULL, 16)) != walk->maker)
        return;

    walk->found++;
    const os_words path = words_from("%s/%s", walk->folder.words, name);
    os_node_access access = OS_NODE_DEAD;
    const errand_result result = run_probe(run, "node", path.words, (errand){.hear = hear_node, .listener = &access});
    const os_words problem = words_from("%s %s", path.words, result.account.words);
    if (result.end == ERRAND_DONE)
        say_ok(LAYER_NODE, words_from("%s opens", path.words).words);
    else if (run->vendors[walk->maker].has_gpu) /* as when a scheduler gives a job one card of several */
        say_note(LAYER_NODE, problem.words);
    else
        say_broken(run, LAYER_NODE, problem.words, access_remedy(run, &vendors[walk->maker], path.words, access).words);
}

static void examine_nodes(visit *run, vendor_id id, bool has_card)
{
    vendor_state *state = &run->vendors[id];
    for (const char *const *node = vendors[id].nodes; *node; node++) {
        /* Only ROCm opens it. */
        if (strcmp(*node, "/dev/kfd") == 0 && *state->idle_driver.words &&
            vendor_of_library(state->idle_driver.words) != VENDOR_AMD)
            continue;
        const char *name = strrchr(*node, '/') + 1;
        const os_words start = words_from("%.*s", (int)strcspn(name, "*"), name);
        node_walk walk = {run,
                          id,
                          words_from("%s%.*s", run->root, (int)(name - 1 - *node), *node),
                          start.words,
                          strchr(name, '*') != NULL,
                          0};
        os_list_names(walk.folder.words, visit_node, &walk);
        if (walk.found > 0 || state->has_gpu || !has_card)
            continue;
        state->lacks_nodes = true;
        const os_words problem = words_from("%s is missing", rooted(run, *node).words);
        if (run->container)
            say_note(LAYER_NODE, problem.words);
        else
            say_broken(run, LAYER_NODE, problem.words,
                       id == VENDOR_NVIDIA ? words_from("%snvidia-modprobe -u -c 0", as_root()).words
                                           : words_from("%smodprobe %s", as_root(), vendors[id].module).words);
    }
}

/* For a card whose driver loads and whose nodes open. */
static void explain_idle_driver(visit *run, vendor_id id)
{
    const vendor *maker = &vendors[id];
    const char *library = run->vendors[id].idle_driver.words;
    os_words remedy = words_from("install a driver that supports this card and matches the loaded module %s; after an "
                                 "upgrade, restart the machine",
                                 maker->module);
    if (vendor_of_library(library) != id)
        remedy = words_from("export RUSTICL_ENABLE=%s", maker->mesa_driver);
    else if (getenv(maker->hiding_variable))
        remedy = words_from("unset %s", maker->hiding_variable);
    say_broken(run, LAYER_DRIVER, words_from("%s does not offer the %s GPU", library, maker->name).words, remedy.words);
}

static void examine_vendor(visit *run, vendor_id id, bool has_card)
{
    const vendor_state *state = &run->vendors[id];
    if (!has_card && !state->has_gpu)
        return;
    const size_t problems = run->problems;
    examine_nodes(run, id, has_card);
    if (state->has_gpu || (run->container && state->lacks_nodes))
        return;
    if (!state->has_driver)
        say_broken(run, LAYER_DRIVER,
                   words_from("there is an %s GPU, but no OpenCL driver for it", vendors[id].name).words,
                   run->container && id == VENDOR_NVIDIA
                       ? words_from("start the container with: %s", vendors[id].container_options).words
                       : install_command(run, &vendors[id].runtime).words);
    else if (run->problems == problems && *state->idle_driver.words)
        explain_idle_driver(run, id);
}

void examine_gpus(visit *run)
{
    bus_walk walk = {.run = run};
    os_list_names(rooted(run, PCI_FOLDER).words, visit_card, &walk);
    const bool sees_cards = walk.cards[VENDOR_NVIDIA] + walk.cards[VENDOR_AMD] + walk.cards[VENDOR_INTEL] > 0;
    if (!sees_cards)
        say_note(LAYER_GPU, "no AMD, Intel or NVIDIA GPU can be seen on the PCI bus");
    for (vendor_id id = 0; id < VENDOR_COUNT; id++) {
        /* A sandbox may hide the bus. The first node is the maker's own, unless it is a render node. */
        const bool has_card = sees_cards ? walk.cards[id] > 0 : exists(run, vendors[id].nodes[0]);
        if (!walk.lacks_module[id])
            examine_vendor(run, id, has_card);
    }
}

void examine_container(visit *run)
{
    if (!run->container)
        return;
    const size_t problems = run->problems;
    for (vendor_id id = 0; id < VENDOR_COUNT; id++) {
        if (run->vendors[id].lacks_nodes)
            say_broken(
                run, LAYER_CONTAINER,
                words_from("this %s container was not given the host's %s GPU", run->container, vendors[id].name).words,
                words_from("start the container with: %s\n(those are Docker's options)", vendors[id].container_options)
                    .words);
    }
    if (run->problems == problems)
        say_note(LAYER_CONTAINER, words_from("this is a %s container", run->container).words);
}
