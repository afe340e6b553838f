#include "os/output.h"

#include "os/windows/win32.h"

os_file_error os_output_open(const char *path, os_output *file)
{
    HANDLE handle;
    const os_file_error error = open_path(path, GENERIC_WRITE | FILE_READ_ATTRIBUTES, OPEN_ALWAYS, &handle);
    if (error)
        return error;
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, &facts)) {
        CloseHandle(handle);
        return OS_FILE_NOT_REGULAR;
    }
    *file = (os_output){handle, identity_of(&facts), from_halves(facts.nFileSizeHigh, facts.nFileSizeLow)};
    return 0;
}

/* A lock keeps readers off too, so it is on a byte that no file reaches. */
static OVERLAPPED claimed_byte(void)
{
    return (OVERLAPPED){.OffsetHigh = 1U << 30};
}

void os_output_close(os_output file)
{
    /* Closing alone would unlock it only in the system's own time. */
    OVERLAPPED place = claimed_byte();
    UnlockFileEx(file.descriptor, 0, 1, 0, &place);
    CloseHandle(file.descriptor);
}

bool os_output_claim(os_output file)
{
    /* On a file system without locks, no other writer can be detected. */
    OVERLAPPED place = claimed_byte();
    return LockFileEx(file.descriptor, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) ||
           GetLastError() != ERROR_LOCK_VIOLATION;
}

os_file_error os_output_write(os_output file, uint64_t offset, const char *bytes, size_t count)
{
    return write_at(file.descriptor, offset, bytes, count);
}

os_file_error os_output_cut(os_output file, uint64_t bytes)
{
    const LARGE_INTEGER end = {.QuadPart = (LONGLONG)bytes};
    const bool is_cut = SetFilePointerEx(file.descriptor, end, NULL, FILE_BEGIN) && SetEndOfFile(file.descriptor);
    return is_cut ? 0 : last_file_error();
}
