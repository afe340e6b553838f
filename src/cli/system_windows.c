/* The command's manifest makes UTF-8 the encoding of the calls that end in A, and of the C library's. */
#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static UINT consoles_code_page;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(consoles_code_page);
}

/* The one such program, ferry-cc, is not built for Windows. */
void system_exec_relative(const char *relative, char *const *words)
{
    (void)relative, (void)words;
    errno = ENOENT;
}

void system_start(void)
{
    /* Output is the same bytes as on any other system, which a console shows all the same. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    consoles_code_page = GetConsoleOutputCP();
    if (consoles_code_page != 0 && consoles_code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
}

static bool fail_with_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EINVAL;
    }
    return false;
}

const char *system_last_name(const char *path)
{
    const char *name = *path && path[1] == ':' ? path + 2 : path;
    for (const char *at = name; *at; at++) {
        if (*at == '/' || *at == '\\')
            name = at + 1;
    }
    return name;
}

static HANDLE open_for_information(const char *path)
{
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* The C library's stat takes the '?' of \\?\C:\a and \\?\UNC\host\a for a wildcard. */
static char *without_prefix(char *path)
{
    if (strncmp(path, "\\\\?\\UNC\\", 8) == 0) {
        memmove(path + 2, path + 8, strlen(path + 8) + 1);
        return path;
    }
    return strncmp(path, "\\\\?\\", 4) == 0 ? memmove(path, path + 4, strlen(path + 4) + 1) : path;
}

char *system_resolve(const char *path)
{
    HANDLE file = open_for_information(path);
    if (file == INVALID_HANDLE_VALUE) {
        fail_with_errno();
        return NULL;
    }
    const DWORD room = GetFinalPathNameByHandleA(file, NULL, 0, 0) + 1;
    char *resolved = calloc(room, 1);
    const DWORD length = resolved ? GetFinalPathNameByHandleA(file, resolved, room, 0) : 0;
    CloseHandle(file);
    if (length > 0 && length < room)
        return without_prefix(resolved);
    /* Some file systems, RAM disks among them, cannot tell. */
    free(resolved);
    return _fullpath(NULL, path, 0);
}

bool system_has_entry(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES || fail_with_errno();
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = open_for_information(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool is_known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

bool system_is_same_file(const char *a, const char *b)
{
    BY_HANDLE_FILE_INFORMATION first;
    BY_HANDLE_FILE_INFORMATION second;
    return describe(a, &first) && describe(b, &second) && first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh && first.nFileIndexLow == second.nFileIndexLow;
}

int system_open_for_reading(const char *path)
{
    const int descriptor = _open(path, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0 && errno == EACCES) {
        const DWORD attributes = GetFileAttributesA(path);
        if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY))
            errno = EISDIR;
    }
    return descriptor;
}

/* A new file has its folder's, and system_rename carries over those of the file that it replaces. */
void system_take_permissions(int descriptor, const char *replaced)
{
    (void)descriptor, (void)replaced;
}

bool system_flush_to_disk(int descriptor)
{
    return _commit(descriptor) == 0;
}

static void copy_rights(const char *from, const char *to)
{
    DWORD size = 0;
    GetFileSecurityA(from, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    PSECURITY_DESCRIPTOR rights = size > 0 ? malloc(size) : NULL;
    if (rights && GetFileSecurityA(from, DACL_SECURITY_INFORMATION, rights, size, &size))
        SetFileSecurityA(to, DACL_SECURITY_INFORMATION, rights);
    free(rights);
}

bool system_rename(const char *from, const char *to)
{
    copy_rights(to, from); /* NOLINT(readability-suspicious-call-argument): they go against the move */
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) || fail_with_errno();
}

static void (*clean_up)(void);

static BOOL WINAPI clean_up_and_exit(DWORD event)
{
    (void)event;
    clean_up();
    return FALSE;
}

void system_on_interrupt(void (*handler)(void))
{
    const bool is_watching = clean_up != NULL;
    clean_up = handler;
    if (!is_watching)
        SetConsoleCtrlHandler(clean_up_and_exit, TRUE);
}

static void (*explain_fault)(void);
static LPTOP_LEVEL_EXCEPTION_FILTER earlier_filter;

static LONG WINAPI explain_and_crash(EXCEPTION_POINTERS *exception)
{
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_ACCESS_VIOLATION)
        explain_fault();
    return earlier_filter ? earlier_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
}

void system_on_memory_fault(void (*explain)(void))
{
    explain_fault = explain;
    earlier_filter = SetUnhandledExceptionFilter(explain_and_crash);
}
