/* Builds one program for each member of a team. */
#include "base/text.h"
#include "multi/team.h"

/* On pocl 4 and 5, identical builds of a kernel must take turns if their grids differ (driver/overlap.h). So each CPU
 * after the first gets a build that differs. */
static ferry_program *build_for(ferry_site site, const ferry_team *team, size_t member, ferry_build_options options)
{
    ferry_device *device = team->members[member].info.device;
    size_t earlier_cpus = 0;
    for (size_t m = 0; m < member; m++)
        earlier_cpus += ferry_device_describe_at(FERRY_NOWHERE, team->members[m].info.device)->kind == FERRY_CPU;
    if (earlier_cpus == 0 || ferry_device_describe_at(FERRY_NOWHERE, device)->kind != FERRY_CPU)
        return ferry_build_at(site, device, &options);

    text marked = {0};
    text_format(&marked, "-DFERRY_TEAM_CPU=%zu %s", earlier_cpus, options.options ? options.options : "");
    options.options = text_view(&marked);
    ferry_program *program = marked.failed ? NULL : ferry_build_at(site, device, &options);
    if (marked.failed)
        error_out_of_host_memory();
    text_free(&marked);
    return program;
}

static ferry_status build_all(ferry_site site, const ferry_team *team, ferry_program **programs,
                              const ferry_build_options *given)
{
    if (!programs)
        return error_null(site, "the array for the programs");
    for (size_t m = 0; m < team->size; m++)
        programs[m] = NULL;
    ferry_build_options options;
    ferry_status status = ferry_read_options_at(site, &options, sizeof options, given);
    options.struct_size = sizeof options;
    for (size_t m = 0; m < team->size && status == FERRY_OK; m++) {
        if (!team->members[m].info.loss && (programs[m] = build_for(site, team, m, options)) == NULL)
            status = member_prefix_error(site, team, m);
    }
    for (size_t m = 0; m < team->size && status != FERRY_OK; m++) {
        ferry_program_release(programs[m]);
        programs[m] = NULL;
    }
    return status;
}

ferry_status ferry_team_build_at(ferry_site site, ferry_team *team, ferry_program **programs,
                                 const ferry_build_options *options)
{
    const ferry_status status = team_enter(site, team);
    return status == FERRY_OK ? team_leave(site, team, build_all(site, team, programs, options)) : status;
}
