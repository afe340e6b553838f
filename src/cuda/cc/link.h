/* Linking. Relocatable device code travels in its object as bitcode, so the linker itself gathers that of the objects
 * and archive members that a program uses. That is then translated as one module, and linked in by a second run. */
#ifndef FERRY_CUDA_CC_LINK_H
#define FERRY_CUDA_CC_LINK_H

#include "options.h"

/* What such an object embeds in place of an image. */
void write_relocatable_part(const char *bitcode_file, const char *path);

void link_program(const options *given, string_list objects, const char *output);
void link_device_code(string_list objects, const char *output);
void make_archive(string_list objects, const char *output);

#endif
