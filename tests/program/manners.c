/* What opening and building leave of the process's own state. Each test needs a process that has not started OpenCL. */
#include "support/child.h"
#include "support/testing.h"

#include <signal.h>

static const int numbers[] = {SIGINT, SIGTERM, SIGSEGV, SIGFPE, SIGUSR1, SIGABRT, SIGHUP};

static void on_signal(int number)
{
    (void)number;
}

static bool is_handled_by(int number, void (*handler)(int))
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

static int build_with_handlers(void)
{
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    ferry_device *opened = ferry_open_with(.cache_dir = "off");
    const char *source = "struct ahead; typedef int number; kernel void k(global struct ahead *a, number n) {}";
    if (!ferry_build_text(opened, source, NULL))
        return 100;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (!is_handled_by(numbers[i], on_signal))
            return numbers[i];
    }
    return is_handled_by(SIGQUIT, SIG_IGN) && is_handled_by(SIGUSR2, SIG_DFL) && ferry_close(opened) == FERRY_OK ? 0
                                                                                                                 : 101;
}

TEST(a_build_keeps_the_signal_handlers_and_prints_nothing)
{
    const child_result child = run_in_child(build_with_handlers);
    assert_int_equal(child.exit_status, 0);
    assert_string_equal(child.output, "");
}

static int divide_by_zero(void)
{
    sigaction(SIGFPE, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    ferry_device *opened = ferry_open(NULL);
    ferry_program *program = ferry_build_text(opened, "kernel void k(global int *a) { a[0] /= a[1]; }", NULL);
    int pair[2] = {1, 0};
    ferry_launch(ferry_default_stream(opened), ferry_kernel_get(program, "k"), ferry_exactly(1), ferry_inout(pair, 2));
    return (int)ferry_close(opened);
}

TEST(a_kernel_may_still_divide_by_zero)
{
    assert_int_equal(run_in_child(divide_by_zero).exit_status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_keeps_the_signal_handlers_and_prints_nothing),
        cmocka_unit_test(a_kernel_may_still_divide_by_zero),
    };
    return RUN_TESTS(tests);
}
