/* Processes that build one program into one cache at once. This one never starts OpenCL, so that it may fork. */
#include "driver/loader.h"
#include "support/child.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BUILDERS = 4
};

static int build_and_run(void)
{
    ferry_device *on = ferry_open_with(.cache_dir = "cache");
    ferry_program *program = ferry_build_text(on, "kernel void set(global int *x) { *x = 5; }", NULL);
    const bool from_cache = program && ferry_program_describe(program)->from_cache;
    int value = 0;
    ferry_launch(ferry_default_stream(on), ferry_kernel_get(program, "set"), ferry_exactly(1), ferry_out(&value, 1));
    const ferry_status status = ferry_close(on);
    printf("%s, %s\n", from_cache ? "loaded" : "compiled", status == FERRY_OK ? "ran" : ferry_last_error());
    return status != FERRY_OK || value != 5;
}

static cl_int die_in_the_build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                               void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    (void)program, (void)count, (void)devices, (void)options, (void)notify, (void)user;
    return raise(SIGKILL);
}

static int build_and_be_killed(void)
{
    size_t count = 0;
    ferry_list_devices(&count);
    cl.BuildProgram = die_in_the_build;
    return build_and_run();
}

static bool ends_as_it_should(bool is_victim)
{
    const child_result child = run_in_child(is_victim ? build_and_be_killed : build_and_run);
    const bool right = is_victim ? child.signal == SIGKILL : child.exit_status == 0;
    if (!right)
        fputs(child.output, stderr);
    return right;
}

TEST(processes_build_at_once_while_one_is_killed)
{
    pid_t watchers[BUILDERS];
    fflush(NULL);
    for (size_t i = 0; i < BUILDERS; i++) {
        watchers[i] = fork();
        assert_true(watchers[i] >= 0);
        if (watchers[i] == 0)
            _exit(!ends_as_it_should(i == 0));
    }
    int failures = 0;
    for (size_t i = 0; i < BUILDERS; i++) {
        int status = 0;
        failures += waitpid(watchers[i], &status, 0) != watchers[i] || status != 0;
    }
    assert_int_equal(failures, 0);

    const child_result later = run_in_child(build_and_run);
    assert_contains(later.output, "loaded, ran");
    assert_int_equal(later.exit_status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(processes_build_at_once_while_one_is_killed),
    };
    return RUN_TESTS(tests);
}
