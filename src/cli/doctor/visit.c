#include "visit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 19
};

const char *layer_name(layer which)
{
    static const char *const names[] = {
        [LAYER_FERRY] = "Ferry", [LAYER_LOADER] = "loader", [LAYER_ICD_FILE] = "ICD file",   [LAYER_DRIVER] = "driver",
        [LAYER_GPU] = "GPU",     [LAYER_NODE] = "node",     [LAYER_CONTAINER] = "container", [LAYER_DEVICE] = "device",
    };
    return names[which];
}

static void say(const char *verdict, const char *label, const char *words)
{
    printf("%-8s%-11s", verdict, label);
    print_indented(words, MARGIN);
}

void say_ok(layer where, const char *words)
{
    say("ok", layer_name(where), words);
}

void say_note(layer where, const char *words)
{
    say("note", layer_name(where), words);
}

void say_broken(visit *run, layer where, const char *problem, const char *remedy)
{
    say("BROKEN", layer_name(where), problem);
    say("", "to mend:", remedy);
    if (run->problems++ > 0 && run->first_broken <= where)
        return;
    run->first_broken = where;
    run->first_problem = words_from("%s", problem);
    run->first_remedy = words_from("%s", remedy);
}

os_words rooted(const visit *run, const char *path)
{
    return words_from("%s%s", run->root, path);
}

os_words quoted(const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:";
    if (*word && word[strspn(word, plain)] == '\0')
        return words_from("%s", word);
    os_words made = {"'"};
    size_t length = 1;
    for (; *word && length < sizeof made.words / 4; word++) {
        if (*word == '\'')
            length += (size_t)snprintf(made.words + length, sizeof made.words - length, "'\\''");
        else
            made.words[length++] = *word;
    }
    made.words[length] = '\'';
    return made;
}

const char *as_root(void)
{
    return os_is_administrator() ? "" : "sudo ";
}

os_words unset_command(const char *variable)
{
    return os_has_registry ? words_from("set %s=", variable) : words_from("unset %s", variable);
}

os_words install_command(const visit *run, const package *wanted)
{
    if (os_has_registry)
        return words_from("install your GPU's display driver from its maker: OpenCL comes with it");
    if (run->system == DISTRIBUTION_OTHER)
        return words_from("install %s", wanted->names[DISTRIBUTION_OTHER]);
    return words_from("%s%s %s", as_root(), installer_of(run->system), wanted->names[run->system]);
}

errand_result run_probe(const visit *run, const char *probe, const char *subject, errand task)
{
    const os_words folder = rooted(run, "/etc/OpenCL/vendors/");
    const char *settings[5] = {0};
    size_t count = 0;
    const char *chosen = getenv("OCL_ICD_VENDORS");
    if (*run->root && !(chosen && *chosen)) {
        settings[count++] = "OCL_ICD_VENDORS";
        settings[count++] = folder.words;
    }
    if (task.settings) {
        settings[count++] = task.settings[0];
        settings[count++] = task.settings[1];
    }
    task.words = (const char *[]){"doctor", ERRAND_FLAG, "--", probe, subject, NULL};
    task.settings = settings;
    task.patience = run->patience;
    return errand_run(&task);
}
