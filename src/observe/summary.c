/* Turns a profile's totals into the public struct and the text report. */
#include "base/format.h"
#include "base/numbers.h"
#include "observe/findings.h"

#include <stdlib.h>
#include <string.h>

/* The report shows only the largest few, so that it can be read at a glance. The struct has them all. */
enum {
    KERNELS_IN_REPORT = 10,
    FINDINGS_IN_REPORT = 8,
    REPORT_WIDTH = 100
};

static void read_figures(ferry_profile *figures, profile *totals, double end)
{
    const phase_totals split = breakdown_until(&totals->split, end);
    *figures = (ferry_profile){
        .wall_seconds = split.until - totals->start,
        .kernel_seconds = split.seconds[PHASE_KERNELS],
        .upload_seconds = split.seconds[PHASE_UPLOAD],
        .download_seconds = split.seconds[PHASE_DOWNLOAD],
        .other_seconds = split.seconds[PHASE_OTHER],
        .build_seconds = split.seconds[PHASE_BUILD] + split.seconds[PHASE_PINNING],
        .idle_seconds = split.seconds[PHASE_IDLE],
        .transfer_seconds = split.transfer_seconds,
        .overlap_seconds = split.overlap_seconds,
        .launches = totals->launches.count,
        .uploads = totals->uploads.count,
        .downloads = totals->downloads.count,
        .upload_bytes = totals->uploads.bytes,
        .download_bytes = totals->downloads.bytes,
        .waits = totals->waits.count,
        .wait_seconds = totals->waits.seconds,
    };
}

static int longer_first(double a, double b)
{
    return (a < b) - (a > b);
}

static int compare_kernels(const void *a, const void *b)
{
    return longer_first((*(const ferry_kernel_times *const *)a)->seconds,
                        (*(const ferry_kernel_times *const *)b)->seconds);
}

static int compare_findings(const void *a, const void *b)
{
    return longer_first((*(const ferry_finding *const *)a)->seconds, (*(const ferry_finding *const *)b)->seconds);
}

/* Each item is one allocation, with its strings behind it. */
static ferry_kernel_times *copy_kernel(const site_stats *kernel)
{
    const char *name = kernel->key.file ? kernel->key.file : "(other)";
    ferry_kernel_times *copy = malloc(sizeof *copy + strlen(name) + 1);
    if (copy)
        *copy = (ferry_kernel_times){
            .name = memcpy(copy + 1, name, strlen(name) + 1),
            .launches = kernel->launches.count,
            .seconds = kernel->launches.seconds,
            .shortest_seconds = kernel->shortest_launch,
            .longest_seconds = kernel->longest_launch,
        };
    return copy;
}

static ferry_finding *copy_finding(ferry_finding_kind kind, ferry_site site, const rule_result *found)
{
    const size_t problem_bytes = found->problem.length + 1;
    const size_t file_bytes = site.file ? strlen(site.file) + 1 : 0;
    ferry_finding *copy = found->problem.failed ? NULL : malloc(sizeof *copy + problem_bytes + file_bytes);
    if (!copy)
        return NULL;
    char *strings = (char *)(copy + 1);
    *copy = (ferry_finding){
        .kind = kind,
        .site = {site.file ? memcpy(strings + problem_bytes, site.file, file_bytes) : NULL, site.line},
        .seconds = found->cost.seconds,
        .count = found->cost.count,
        .bytes = found->cost.bytes,
        .problem = memcpy(strings, text_view(&found->problem), problem_bytes),
        .remedy = found->remedy,
    };
    return copy;
}

static bool list_kernels(ferry_profile *figures, const stats_table *table)
{
    const ferry_kernel_times **kernels =
        (const ferry_kernel_times **)calloc(table->count + 1, sizeof(ferry_kernel_times *));
    figures->kernels = kernels;
    if (!kernels)
        return false;
    size_t cursor = 0;
    for (const site_stats *kernel; (kernel = stats_table_next(table, &cursor)) != NULL;) {
        if (kernel->launches.count == 0)
            continue;
        kernels[figures->kernel_count] = copy_kernel(kernel);
        if (!kernels[figures->kernel_count++])
            return false;
    }
    qsort((void *)kernels, figures->kernel_count, sizeof(ferry_kernel_times *), compare_kernels);
    return true;
}

static const site_stats *site_with_longest_transfers(const stats_table *table)
{
    const site_stats *longest = &table->rest;
    size_t cursor = 0;
    for (const site_stats *site; (site = stats_table_next(table, &cursor)) != NULL;)
        longest = site->transfers.seconds > longest->transfers.seconds ? site : longest;
    return longest;
}

static bool list_findings(ferry_profile *figures, const stats_table *table)
{
    const ferry_finding **findings =
        (const ferry_finding **)calloc((table->count + 1) * FINDING_KINDS, sizeof(ferry_finding *));
    figures->findings = findings;
    if (!findings)
        return false;
    const site_stats *longest = site_with_longest_transfers(table);
    size_t cursor = 0;
    for (const site_stats *site; (site = stats_table_next(table, &cursor)) != NULL;) {
        for (unsigned kind = 0; kind < FINDING_KINDS; kind++) {
            rule_result found = {0};
            if (!findings_apply_rule(kind, &(rule_input){site, figures, site == longest}, &found))
                continue;
            findings[figures->finding_count] = copy_finding(kind, site->key, &found);
            text_free(&found.problem);
            if (!findings[figures->finding_count++])
                return false;
        }
    }
    qsort((void *)findings, figures->finding_count, sizeof(ferry_finding *), compare_findings);
    return true;
}

static short_text percent(double part, double whole)
{
    return format_decimal(whole > 0 ? 100 * part / whole : 0, 0);
}

static void write_phase(text *out, const char *name, double seconds, const ferry_profile *figures)
{
    text_format(out, "\n  %-9s %9s %4s%%", name, format_seconds(seconds).text,
                percent(seconds, figures->wall_seconds).text);
}

static void write_traffic(text *out, size_t bytes, const counter *copies)
{
    if (copies->count > 0)
        text_format(out, "   %s in %zu %s, at %s GB/s", byte_count(bytes).text, copies->count,
                    copies->count == 1 ? "copy" : "copies",
                    format_decimal(copies->seconds > 0 ? (double)bytes / copies->seconds * 1e-9 : 0, 1).text);
}

static void write_breakdown(text *out, const ferry_profile *figures, const profile *totals)
{
    write_phase(out, "build", figures->build_seconds, figures);
    if (totals->pinning_seconds > 0)
        text_format(out, "   with %s to pin memory for staging", format_seconds(totals->pinning_seconds).text);
    write_phase(out, "upload", figures->upload_seconds, figures);
    write_traffic(out, figures->upload_bytes, &totals->uploads);
    write_phase(out, "kernels", figures->kernel_seconds, figures);
    text_format(out, "   %zu launch%s", figures->launches, figures->launches == 1 ? "" : "es");
    write_phase(out, "download", figures->download_seconds, figures);
    write_traffic(out, figures->download_bytes, &totals->downloads);
    if (figures->other_seconds > 0) {
        write_phase(out, "other", figures->other_seconds, figures);
        text_add(out, "   fills and other copies");
    }
    write_phase(out, "idle", figures->idle_seconds, figures);
    text_format(out, "\n  overlap: kernels hid %s%% of %s of transfers\n",
                percent(figures->overlap_seconds, figures->transfer_seconds).text,
                format_seconds(figures->transfer_seconds).text);
}

static void write_kernels(text *out, const ferry_profile *figures)
{
    if (figures->kernel_count > 0)
        text_format(out, "\n  %-28s %9s %9s %9s %9s\n", "kernel", "launches", "total", "mean", "longest");
    for (size_t i = 0; i < smaller(figures->kernel_count, KERNELS_IN_REPORT); i++) {
        const ferry_kernel_times *kernel = figures->kernels[i];
        text_format(out, "  %-28s %9zu %9s %9s %9s\n", kernel->name, kernel->launches,
                    format_seconds(kernel->seconds).text,
                    format_seconds(kernel->seconds / (double)kernel->launches).text,
                    format_seconds(kernel->longest_seconds).text);
    }
    if (figures->kernel_count > KERNELS_IN_REPORT)
        text_format(out, "  and %zu more\n", figures->kernel_count - KERNELS_IN_REPORT);
}

static void write_paragraph(text *out, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        for (size_t next = length; words[next] && next <= REPORT_WIDTH;) {
            next += 1 + strcspn(words + next + 1, " ");
            length = next <= REPORT_WIDTH ? next : length;
        }
        text_format(out, "    %.*s\n", (int)length, words);
        words += length + (words[length] == ' ');
    }
}

static void write_findings(text *out, const ferry_profile *figures)
{
    if (figures->finding_count == 0)
        text_add(out, "\n  No findings.\n");
    for (size_t i = 0; i < smaller(figures->finding_count, FINDINGS_IN_REPORT); i++) {
        const ferry_finding *finding = figures->findings[i];
        text_add(out, "\n  ");
        if (finding->site.file)
            text_format(out, "%s:%d: ", finding->site.file, finding->site.line);
        text_format(out, "%s, costs up to %s\n", ferry_finding_kind_name(finding->kind),
                    format_seconds(finding->seconds).text);
        write_paragraph(out, finding->problem);
        write_paragraph(out, finding->remedy);
    }
    if (figures->finding_count > FINDINGS_IN_REPORT)
        text_format(out, "\n  and %zu smaller findings\n", figures->finding_count - FINDINGS_IN_REPORT);
}

static bool write_report(ferry_profile *figures, const profile *totals, const char *device_name)
{
    text out = {0};
    text_format(&out, "ferry: profile of %s, over %s", device_name, format_seconds(figures->wall_seconds).text);
    write_breakdown(&out, figures, totals);
    write_kernels(&out, figures);
    write_findings(&out, figures);
    figures->report = out.characters;
    return !out.failed;
}

ferry_profile *profile_summarise(profile *totals, double end, const char *device_name)
{
    ferry_profile *figures = malloc(sizeof *figures);
    if (!figures)
        return NULL;
    read_figures(figures, totals, end);
    if (list_kernels(figures, &totals->kernels) && list_findings(figures, &totals->sites) &&
        write_report(figures, totals, device_name))
        return figures;
    ferry_profile_release(figures);
    return NULL;
}

void ferry_profile_release(ferry_profile *figures)
{
    if (!figures)
        return;
    for (size_t i = 0; i < figures->kernel_count; i++)
        free((void *)figures->kernels[i]);
    for (size_t i = 0; i < figures->finding_count; i++)
        free((void *)figures->findings[i]);
    free((void *)figures->kernels);
    free((void *)figures->findings);
    free((void *)figures->report);
    free(figures);
}
