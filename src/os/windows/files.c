#include "os/reading.h"
#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_AT_ONCE = 1 << 24 /* network drives refuse much more */
};

os_file_error last_file_error(void)
{
    const DWORD code = GetLastError();
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return OS_FILE_MISSING;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return OS_FILE_NO_MEMORY;
    case ERROR_SUCCESS:
        return ERROR_GEN_FAILURE;
    default:
        return (os_file_error)code;
    }
}

os_reason os_system_reason(os_file_error error)
{
    if (error == ERROR_NO_UNICODE_TRANSLATION)
        return (os_reason){"its name is not UTF-8. Convert it, or give the program a UTF-8 manifest"};
    const DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    wchar_t wide[256];
    DWORD length = FormatMessageW(flags, NULL, (DWORD)error, 0, wide, ARRAYSIZE(wide), NULL);
    while (length > 0 && (wide[length - 1] == L' ' || wide[length - 1] == L'.'))
        length--;
    /* The most whole characters that fit. */
    os_reason reason;
    for (; length > 0; length--) {
        const int count =
            WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, reason.text, sizeof reason.text - 1, NULL, NULL);
        reason.text[count] = '\0';
        if (count > 0)
            return reason;
    }
    snprintf(reason.text, sizeof reason.text, "Windows error %d", error);
    return reason;
}

HANDLE open_wide(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return CreateFileW(path, access, sharing, NULL, disposition, flags, NULL);
}

os_file_error open_path(const char *path, DWORD access, DWORD disposition, HANDLE *file)
{
    wchar_t *wide = wide_path(path);
    *file = wide ? open_wide(wide, access, disposition, FILE_ATTRIBUTE_NORMAL) : INVALID_HANDLE_VALUE;
    os_file_error error = *file == INVALID_HANDLE_VALUE ? last_file_error() : 0;
    if (error && wide) {
        const DWORD attributes = GetFileAttributesW(wide);
        if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
            error = OS_FILE_IS_FOLDER;
    }
    free(wide);
    return error;
}

static DWORD largest_transfer(size_t bytes)
{
    return bytes < MOST_AT_ONCE ? (DWORD)bytes : MOST_AT_ONCE;
}

os_file_error file_read_some(native_file file, char *bytes, size_t room, size_t *count)
{
    DWORD taken = 0;
    if (!ReadFile(file, bytes, largest_transfer(room), &taken, NULL) && GetLastError() != ERROR_BROKEN_PIPE &&
        GetLastError() != ERROR_HANDLE_EOF)
        return last_file_error();
    *count = taken;
    return 0;
}

os_file_error read_open_file(HANDLE file, size_t limit, os_file_contents *contents)
{
    BY_HANDLE_FILE_INFORMATION facts = {0};
    if (GetFileType(file) == FILE_TYPE_DISK && !GetFileInformationByHandle(file, &facts))
        return last_file_error();
    contents->identity = identity_of(&facts);
    return file_read_to_end(file, from_halves(facts.nFileSizeHigh, facts.nFileSizeLow), limit, contents);
}

os_file_error os_read_file(const char *path, size_t limit, os_file_contents *contents)
{
    *contents = (os_file_contents){0};
    HANDLE file;
    os_file_error error = open_path(path, GENERIC_READ, OPEN_EXISTING, &file);
    if (error)
        return error;
    error = read_open_file(file, limit, contents);
    CloseHandle(file);
    return error;
}

os_file_error write_at(HANDLE file, uint64_t offset, const char *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        OVERLAPPED place = {.Offset = (DWORD)(offset + done), .OffsetHigh = (DWORD)((offset + done) >> 32)};
        DWORD written = 0;
        if (!WriteFile(file, bytes + done, largest_transfer(count - done), &written, &place))
            return last_file_error();
        if (written == 0)
            return ERROR_DISK_FULL;
        done += written;
    }
    return 0;
}
