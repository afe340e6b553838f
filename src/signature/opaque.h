/* Parameters that are handles: images, samplers, pipes and queues. */
#ifndef FERRY_SIGNATURE_OPAQUE_H
#define FERRY_SIGNATURE_OPAQUE_H

#include "signature/signature.h"

/* If the driver's name for a type is one of these, sets the kind and an image's dimensions. */
bool opaque_read_name(ferry_parameter *parameter, const char *type);

/* Makes a sampler whose type is a typedef FERRY_PARAMETER_OPAQUE, as such an image already is. A launch refuses both
 * on every driver, since a typedef can hide them from pocl 3.1, which then aborts. */
void opaque_resolve(const char *code, signature_list *signatures);

#endif
