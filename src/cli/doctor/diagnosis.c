#include "diagnosis.h"

#include "../quote.h"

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

static void print_finding(const char *verdict, const char *label, const char *words)
{
    printf("%-8s%-11s", verdict, label);
    print_indented(words, MARGIN);
}

void report_ok(layer where, const char *words)
{
    print_finding("ok", layer_name(where), words);
}

void report_note(layer where, const char *words)
{
    print_finding("note", layer_name(where), words);
}

void report_broken(diagnosis *run, layer where, const char *problem, const char *remedy)
{
    print_finding("BROKEN", layer_name(where), problem);
    print_finding("", "to fix:", remedy);
    if (run->problems++ > 0 && run->first_broken <= where)
        return;
    run->first_broken = where;
    run->first_problem = format_text("%s", problem);
    run->first_remedy = format_text("%s", remedy);
}

os_words rooted(const diagnosis *run, const char *path)
{
    return format_text("%s%s", run->root, path);
}

os_words quoted(const char *word)
{
    text escaped = {0};
    add_shell_word(&escaped, word);
    /* A word that was cut would leave its quote open. */
    const bool fits = !escaped.failed && escaped.length < sizeof(os_words) / 4;
    const os_words made = format_text("%s", fits ? text_view(&escaped) : "NAME-TOO-LONG-TO-SHOW");
    text_free(&escaped);
    return made;
}

const char *as_root(void)
{
    return os_is_administrator() ? "" : "sudo ";
}

os_words unset_command(const char *variable)
{
    return os_has_registry ? format_text("set %s=", variable) : format_text("unset %s", variable);
}

os_words install_command(const diagnosis *run, const package *wanted)
{
    if (os_has_registry)
        return format_text("install your GPU's display driver from its maker: OpenCL comes with it");
    if (run->system == DISTRIBUTION_OTHER)
        return format_text("install %s", wanted->names[DISTRIBUTION_OTHER]);
    return format_text("%s%s %s", as_root(), installer_of(run->system), wanted->names[run->system]);
}

subprocess_result run_probe(const diagnosis *run, const char *probe, const char *subject, subprocess task)
{
    const os_words folder = rooted(run, "/etc/OpenCL/vendors/");
    const char *settings[5] = {0};
    size_t count = 0;
    const char *chosen = getenv("OCL_ICD_VENDORS");
    if (*run->root && !(chosen && *chosen)) {
        settings[count++] = "OCL_ICD_VENDORS";
        settings[count++] = folder.text;
    }
    if (task.settings) {
        settings[count++] = task.settings[0];
        settings[count++] = task.settings[1];
    }
    task.arguments = (const char *[]){"doctor", SUBPROCESS_FLAG, probe, "--subject", subject, NULL};
    task.settings = settings;
    task.timeout_seconds = run->timeout_seconds;
    return subprocess_run(&task);
}
