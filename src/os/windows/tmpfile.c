/* For programs. The older of Windows' C libraries puts its temporary files at the root of the drive, where only an
 * administrator may write. */
#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

FILE *tmpfile(void)
{
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH + 1];
    if (GetTempPathW(ARRAYSIZE(folder), folder) == 0 || GetTempFileNameW(folder, L"fer", 0, path) == 0)
        return NULL;
    return _wfopen(path, L"w+bTD"); /* kept in memory if possible, and deleted when it is closed */
}
