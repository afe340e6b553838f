/* ferry run */
#include "command.h"
#include "offload.h"
#include "os/clock.h"

static void print_step(const char *name, double seconds, size_t bytes)
{
    printf("%-9s%10.3f ms", name, seconds * 1e3);
    if (bytes > 0)
        printf("   %s at %.2f GB/s", byte_count(bytes).text, (double)bytes / seconds * 1e-9);
    putchar('\n');
}

static ferry_status run_once(offload *work, const request *asked)
{
    size_t uploaded = 0;
    size_t downloaded = 0;
    const double start = os_now();
    ferry_status status = offload_upload(work, &uploaded);
    const double after_upload = os_now();
    if (status == FERRY_OK)
        status = offload_launch(work, asked->grid);
    const double after_kernel = os_now();
    if (status == FERRY_OK)
        status = offload_download(work, &downloaded);
    const double after_download = os_now();
    if (status == FERRY_OK)
        status = offload_save(work);
    if (status != FERRY_OK)
        return status;

    printf("%s on %s\n", asked->kernel, ferry_device_describe(asked->code.device)->name);
    print_step("upload", after_upload - start, uploaded);
    print_step("kernel", after_kernel - after_upload, 0);
    print_step("download", after_download - after_kernel, downloaded);
    return FERRY_OK;
}

static ferry_status run_kernel(int argc, char **argv)
{
    request asked = {0};
    const command_option options[] = {REQUEST_OPTIONS(&asked)};
    offload work = {0};
    ferry_status status = command_line_read(argc, argv, options, COUNT_OF(options));
    if (status == FERRY_OK)
        status = request_finish(&asked);
    if (status == FERRY_OK)
        status = offload_prepare(&work, &asked);
    if (status == FERRY_OK)
        status = run_once(&work, &asked);
    offload_free(&work);
    return request_close(&asked, status);
}

const command run_command = {
    .name = "run",
    .summary = "run a kernel on numbers and files, and save its results",
    .synopsis = REQUEST_SYNOPSIS,
    .help = "Runs one kernel and prints the upload, kernel and download times.\n"
            "\n"
            "Every parameter gets a value, by its name:\n" ARGUMENT_HELP "\n"
            "Options:\n" REQUEST_OPTIONS_HELP "\n"
            "Example:\n"
            "  ferry run saxpy.cl saxpy --grid 1e6 a=2 x=x.npy y=y.npy n=1e6 --output y=result.npy\n",
    .run = run_kernel,
};
