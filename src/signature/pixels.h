/* Which of the built-in functions a kernel uses on each image. Any but those of the image's type give garbage. */
#ifndef FERRY_SIGNATURE_PIXELS_H
#define FERRY_SIGNATURE_PIXELS_H

#include "signature/outline.h"
#include "signature/signature.h"

/* Sets `pixel_functions` of the image parameters whose every use is in sight. */
ferry_status pixels_read(const outline *program, signature_list *signatures);

#endif
