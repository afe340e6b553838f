/* The programs that traces.py runs under FERRY_TRACE and FERRY_PROFILE: traced SCENE [LABEL...] */
#include <ferry.h>

#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define N ((size_t)1 << 21)
#define BYTES (N * sizeof(uint32_t))

static void check(bool holds)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", ferry_last_error());
    exit(3);
}

static ferry_status do_nothing(void *user)
{
    (void)user;
    return FERRY_OK;
}

static void everything(ferry_device *gpu, char **labels)
{
    static uint32_t host[N];
    ferry_stream *first = ferry_default_stream(gpu);
    ferry_stream *second = ferry_stream_create(gpu);
    ferry_kernel *add = ferry_kernel_get(ferry_build_file(gpu, TEST_SOURCES "/observe/kernels.cl", NULL), "add");
    uint32_t *terms = ferry_alloc(gpu, FERRY_MEM_DEVICE, BYTES);
    uint32_t *sums = ferry_alloc(gpu, FERRY_MEM_MANAGED, BYTES);
    check(terms && sums);
    memset(sums, 0, BYTES);

    ferry_range_begin(gpu, "outer");
    ferry_copy(first, terms, host, BYTES);
    ferry_after(second, ferry_record(first));
    for (int i = 0; i < 3; i++)
        ferry_launch(second, add, ferry_at_least(N), sums, terms, N);
    ferry_call(second, do_nothing, NULL);
    ferry_fill(second, terms, &(uint32_t){5}, sizeof(uint32_t), N);
    check(ferry_copy_wait(second, host, terms, 64) == FERRY_OK && host[0] == 5 && sums[0] == 3);
    for (; *labels; labels++)
        check(ferry_range_begin_at(ferry_site_of(*labels, 7), gpu, *labels) == FERRY_OK &&
              ferry_range_end(gpu) == FERRY_OK);
    ferry_range_end(gpu);
    ferry_free(terms);
}

static void *fill_often(void *gpu)
{
    ferry_stream *own = ferry_stream_create(gpu);
    uint32_t *word = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *word);
    for (uint32_t i = 0; i < 1000; i++) {
        ferry_range_begin(gpu, "step");
        ferry_fill(own, word, &i, sizeof i, 1);
        ferry_range_end(gpu);
    }
    check(ferry_wait(own) == FERRY_OK);
    return NULL;
}

/* Two devices at once, each on a thread, and a third after both have closed. */
static ferry_device *several_devices(ferry_device *gpu)
{
    ferry_device *other = ferry_open_with(.trace = "./trace.json");
    pthread_t thread;
    check(other != NULL);
    check(pthread_create(&thread, NULL, fill_often, other) == 0);
    fill_often(gpu);
    check(pthread_join(thread, NULL) == 0 && ferry_close(other) == FERRY_OK && ferry_close(gpu) == FERRY_OK);
    ferry_device *last = ferry_open(NULL);
    fill_often(last);
    return last;
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_ALL, "");
    printf("%.1f\n", 0.5);
    const char *scene = argc > 1 ? argv[1] : "";
    ferry_device *gpu = ferry_open_with(.discrete = true);
    check(gpu != NULL);

    if (strcmp(scene, "everything") == 0)
        everything(gpu, argv + 2);
    else if (strcmp(scene, "several") == 0)
        gpu = several_devices(gpu);
    else if (strcmp(scene, "unbalanced") == 0)
        check(ferry_range_end(gpu) == FERRY_OK);
    else if (strcmp(scene, "nothing") != 0)
        fill_often(gpu);

    if (strcmp(scene, "dies") == 0)
        _exit(0);
    if (strcmp(scene, "exits") == 0) {
        ferry_range_begin(gpu, "left open");
        ferry_call(ferry_default_stream(gpu), do_nothing, NULL);
        return 0;
    }
    check(ferry_close(gpu) == FERRY_OK);
    return 0;
}
