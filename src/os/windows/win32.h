/* <windows.h>, and what the sources of this folder share. */
#ifndef FERRY_OS_WINDOWS_WIN32_H
#define FERRY_OS_WINDOWS_WIN32_H

#include "os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* These three return memory for free(), or NULL with the thread's last error set. */

/* Text that is not UTF-8 fails with ERROR_NO_UNICODE_TRANSLATION. */
wchar_t *wide_from_utf8(const char *string);
char *utf8_from_wide(const wchar_t *string);
/* Absolute, and in the form that has no limit of 260 characters. */
wchar_t *wide_path(const char *path);

/* GetLastError, as one of os/files.h. */
os_file_error last_file_error(void);

/* INVALID_HANDLE_VALUE on failure. Like a POSIX file, it may be renamed or deleted while it is open. */
HANDLE open_wide(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags);
os_file_error open_path(const char *path, DWORD access, DWORD disposition, HANDLE *file);
os_file_error read_open_file(HANDLE file, size_t limit, os_file_contents *contents);
os_file_error write_at(HANDLE file, uint64_t offset, const char *bytes, size_t count);

static inline uint64_t from_halves(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

static inline os_file_identity identity_of(const BY_HANDLE_FILE_INFORMATION *facts)
{
    return (os_file_identity){facts->dwVolumeSerialNumber, from_halves(facts->nFileIndexHigh, facts->nFileIndexLow)};
}

/* Rights for this user alone, which what is made inside inherits. For LocalFree(), or NULL. */
PSECURITY_DESCRIPTOR privacy_describe(void);
/* Needs READ_CONTROL. */
os_file_error privacy_check(HANDLE file);

/* Keeps Ferry's code in the process, since its threads and hooks outlive a FreeLibrary. */
void library_pin_self(void);

/* Whether the process is exiting and its other threads have been killed, perhaps with locks held. */
bool process_is_being_torn_down(void);

#endif
