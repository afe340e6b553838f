/* The page that `ferry report` writes. Its markup, style and script are the files in page/. */
#ifndef FERRY_CLI_PAGE_H
#define FERRY_CLI_PAGE_H

#include "trace_reader.h"

/* Made by scripts/embed.py. The last has a NULL name. */
extern const ferry_header page_files[];

/* Nothing from the trace, or the title, reaches the page but as JSON data, which its script shows as text. */
void page_write(text *page, const trace_digest *digest, const char *title);

#endif
