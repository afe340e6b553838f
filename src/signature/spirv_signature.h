/* The signatures of a SPIR-V module's kernels. Drivers need not tell them, so they are read from the module. */
#ifndef FERRY_SIGNATURE_SPIRV_SIGNATURE_H
#define FERRY_SIGNATURE_SPIRV_SIGNATURE_H

#include "signature/signature.h"
#include "source/spirv_module.h"

/* Call signatures_free even if it fails. */
ferry_status spirv_read_signatures(const spirv_module *module, signature_list *signatures);

#endif
