/* Windows cannot fork. So the child is this program again, which is told where in it the body lies. */
#include "support/child.h"

#include "support/testing.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define BODY_VARIABLE "FERRY_TEST_BODY"

static intptr_t anchor(void)
{
    return (intptr_t)run_in_child;
}

__attribute__((constructor)) static void become_child_if_asked(void)
{
    const char *distance = getenv(BODY_VARIABLE);
    if (!distance)
        return;
    int (*body)(void) = (int (*)(void))(anchor() + strtoll(distance, NULL, 10));
    unsetenv(BODY_VARIABLE);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    exit(body());
}

static DWORD run_self(HANDLE output)
{
    char self[MAX_PATH];
    GetModuleFileNameA(NULL, self, sizeof self);
    SetHandleInformation(output, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOA how = {.cb = sizeof how, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output};
    PROCESS_INFORMATION child;
    assert_true(CreateProcessA(self, NULL, NULL, NULL, TRUE, 0, NULL, NULL, &how, &child));
    if (WaitForSingleObject(child.hProcess, 300 * 1000) != WAIT_OBJECT_0)
        TerminateProcess(child.hProcess, WAIT_TIMEOUT);
    DWORD code = 0;
    assert_true(GetExitCodeProcess(child.hProcess, &code));
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return code;
}

child_result run_in_child(int (*body)(void))
{
    FILE *output = tmpfile();
    assert_non_null(output);
    char distance[32];
    snprintf(distance, sizeof distance, "%lld", (long long)((intptr_t)body - anchor()));
    SetEnvironmentVariableA(BODY_VARIABLE, distance);
    const DWORD code = run_self((HANDLE)_get_osfhandle(_fileno(output)));
    SetEnvironmentVariableA(BODY_VARIABLE, NULL);

    child_result result = {.exit_status = (int)code};
    if (code == EXCEPTION_ACCESS_VIOLATION)
        result = (child_result){.exit_status = -1, .signal = SIGSEGV};
    assert_int_equal(fseek(output, 0, SEEK_SET), 0);
    result.output[fread(result.output, 1, sizeof result.output - 1, output)] = '\0';
    fclose(output);
    return result;
}
