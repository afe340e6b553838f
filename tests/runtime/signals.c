/* What opening and building leave of the program's signals. Each test needs a process that has not started OpenCL. */
#include "support/child.h"
#include "support/testing.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static const int numbers[] = {SIGINT, SIGTERM, SIGSEGV, SIGFPE, SIGUSR1, SIGABRT, SIGHUP};
static volatile sig_atomic_t last_signal;

static void note_signal(int number)
{
    last_signal = number;
}

static bool is_handled_by(int number, void (*handler)(int))
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

static int build_with_handlers(void)
{
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
    sigaction(SIGQUIT, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t mask;
    sigemptyset(&mask);
    sigaddset(&mask, SIGURG);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);

    ferry_device *opened = ferry_open_with(.cache_dir = "off");
    const char *source = "struct ahead; typedef int number; kernel void k(global struct ahead *a, number n) {}";
    if (!ferry_build_text(opened, source, NULL))
        return 100;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        if (raise(numbers[i]) != 0 || last_signal != numbers[i])
            return numbers[i];
    }
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number < NSIG; number++) {
        if ((sigismember(&mask, number) == 1) != (number == SIGURG))
            return 101;
    }
    return is_handled_by(SIGQUIT, SIG_IGN) && is_handled_by(SIGUSR2, SIG_DFL) ? (int)ferry_close(opened) : 102;
}

TEST(a_build_keeps_the_handlers_and_the_mask_and_prints_nothing)
{
    const child_result child = run_in_child(build_with_handlers);
    assert_int_equal(child.exit_status, 0);
    assert_string_equal(child.output, "");
}

static void divide_in_a_kernel(void)
{
    open_test_device(NULL);
    ferry_program *program = ferry_build_text(device, "kernel void k(global int *a) { a[0] /= a[1]; }", NULL);
    int pair[2] = {1, 0};
    ferry_launch(stream, ferry_kernel_get(program, "k"), ferry_exactly(1), ferry_inout(pair, 2));
    printf("the kernel gave %s\n", ferry_status_name(ferry_wait(stream)));
    fflush(stdout);
}

__attribute__((no_sanitize("undefined"))) static ferry_status divide_on_the_host(void *unused)
{
    (void)unused;
    static volatile int dividend = 1234;
    static volatile int divisor;
    printf("the host got %d\n", dividend / divisor); // NOLINT(clang-analyzer-core.DivideZero)
    return FERRY_OK;
}

static int divide_on_this_thread(void)
{
    divide_in_a_kernel();
    return (int)divide_on_the_host(NULL);
}

static int divide_after_closing(void)
{
    divide_in_a_kernel();
    return close_test_device(NULL) + (int)divide_on_the_host(NULL);
}

static int divide_in_a_host_function(void)
{
    divide_in_a_kernel();
    ferry_call(stream, divide_on_the_host, NULL);
    return (int)ferry_wait(stream);
}

static int send_the_signal(void)
{
    divide_in_a_kernel();
    return raise(SIGFPE);
}

static void skip_unless_division_traps(void)
{
#if !defined(__x86_64__) && !defined(__i386__)
    skip();
#endif
}

TEST(a_kernel_may_divide_by_zero_and_the_host_may_not)
{
    skip_unless_division_traps();
    int (*const bodies[])(void) = {divide_on_this_thread, divide_after_closing, divide_in_a_host_function,
                                   send_the_signal};
    for (size_t i = 0; i < sizeof bodies / sizeof *bodies; i++) {
        const child_result child = run_in_child(bodies[i]);
        assert_contains(child.output, "the kernel gave FERRY_OK");
        assert_int_equal(child.signal, SIGFPE);
    }
}

static void leave_with_the_code(int number, siginfo_t *info, void *context)
{
    (void)context;
    _exit(number == SIGFPE && info->si_code == FPE_INTDIV ? 42 : 1);
}

static int divide_under_a_handler(void)
{
    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = leave_with_the_code, .sa_flags = SA_SIGINFO}, NULL);
    return divide_on_this_thread();
}

TEST(the_programs_handler_hears_of_its_own_divisions_only)
{
    skip_unless_division_traps();
    const child_result child = run_in_child(divide_under_a_handler);
    assert_contains(child.output, "the kernel gave FERRY_OK");
    assert_int_equal(child.exit_status, 42);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_keeps_the_handlers_and_the_mask_and_prints_nothing),
        cmocka_unit_test(a_kernel_may_divide_by_zero_and_the_host_may_not),
        cmocka_unit_test(the_programs_handler_hears_of_its_own_divisions_only),
    };
    return RUN_TESTS(tests);
}
