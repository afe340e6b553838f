/* A user's program, for outside.py. It has no manifest, and leaves with its work still queued. */
#include <ferry.h>

#include <stdio.h>

/* The library has these names too. */
int error_set_list(void);
int error_set_list(void)
{
    return 40;
}
int text_format_list = 10;
extern int cl; /* in guest_names.c */

static ferry_status print_count(void *count)
{
    printf("counted %d\n", *(int *)count);
    return FERRY_OK;
}

static ferry_status dawdle(void *unused)
{
    (void)unused;
    for (volatile int i = 0; i < 50000000; i++)
        continue;
    return FERRY_OK;
}

int main(void)
{
    static int count;
    ferry_device *device = ferry_open(NULL);
    ferry_stream *stream = ferry_default_stream(device);
    ferry_kernel *add = ferry_kernel_get(ferry_build_file(device, "\xE6\xA0\xB8.cl", NULL), "add");
    ferry_call(stream, dawdle, NULL);
    for (int i = 0; i < error_set_list() + text_format_list + cl; i++)
        ferry_launch(stream, add, ferry_exactly(1), ferry_inout(&count, 1));
    if (ferry_call(stream, print_count, &count) == FERRY_OK && add)
        return 0;
    puts(ferry_last_error());
    return 1;
}
