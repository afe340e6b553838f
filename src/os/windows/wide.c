/* Converts between Ferry's UTF-8 and Windows' UTF-16. */
#include "os/windows/win32.h"

#include <stdlib.h>
#include <wchar.h>

static void *allocate(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory)
        SetLastError(ERROR_OUTOFMEMORY);
    return memory;
}

wchar_t *wide_from_utf8(const char *string)
{
    const int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, string, -1, NULL, 0);
    wchar_t *wide = count > 0 ? allocate((size_t)count * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, string, -1, wide, count);
    return wide;
}

char *utf8_from_wide(const wchar_t *string)
{
    const int count = WideCharToMultiByte(CP_UTF8, 0, string, -1, NULL, 0, NULL, NULL);
    char *narrow = count > 0 ? allocate((size_t)count) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, string, -1, narrow, count, NULL, NULL);
    return narrow;
}

/* C:\a becomes \\?\C:\a, and \\host\a becomes \\?\UNC\host\a. A device, such as \\.\pipe\a, stays. */
static wchar_t *with_prefix(const wchar_t *full)
{
    const wchar_t *prefix = L"\\\\?\\";
    if (wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0) {
        prefix = L"";
    } else if (wcsncmp(full, L"\\\\", 2) == 0) {
        prefix = L"\\\\?\\UNC";
        full++;
    }
    wchar_t *result = allocate((wcslen(prefix) + wcslen(full) + 1) * sizeof *result);
    if (result)
        wcscat(wcscpy(result, prefix), full);
    return result;
}

wchar_t *wide_path(const char *path)
{
    const DWORD longest = 32768;
    wchar_t *given = wide_from_utf8(path);
    wchar_t *full = given ? allocate(longest * sizeof *full) : NULL;
    const DWORD length = full ? GetFullPathNameW(given, longest, full, NULL) : 0;
    if (length >= longest)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    wchar_t *result = length > 0 && length < longest ? with_prefix(full) : NULL;
    const DWORD error = GetLastError();
    free(full);
    free(given);
    SetLastError(error);
    return result;
}
