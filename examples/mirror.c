/* A mirror: the program keeps its own array, and only what it changes is uploaded again. */
#include "finish.h"

#define ENTRIES (1 << 22)

int main(void)
{
    static float table[ENTRIES];
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *look_up = ferry_kernel_get(ferry_build_file(gpu, "memory.cl", NULL), "look_up");
    ferry_mirror(gpu, .host = table, .bytes = sizeof table);

    bool is_right = true;
    for (uint32_t key = 1; key < ENTRIES; key *= 4) {
        float found = 0;
        table[key] = (float)key;
        ferry_invalidate(&table[key], sizeof *table);
        ferry_launch(s, look_up, ferry_at_least(1), ferry_out(&found, 1), table, ferry_value(key), 1);
        is_right = ferry_wait(s) == FERRY_OK && is_right && found == table[key];
    }
    ferry_unmirror(table);
    return finish(gpu, is_right);
}
