#include "program/build.h"

#include "program/probes.h"

ferry_status build_plain(const compiler *with, const char *code, built_program *built)
{
    ferry_status status = compiler_build(with, code, WITH_ARGUMENT_INFO, &built->handle, &built->log);
    if (status == FERRY_OK)
        status = signatures_read(&built->signatures, built->handle, with->device->hardware->id);
    return status == FERRY_OK ? probes_resolve(with, code, &built->signatures) : status;
}
