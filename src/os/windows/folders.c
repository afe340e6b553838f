/* The private folders of files.h. A folder is held open so that nobody can rename it, and files are opened by their
 * full paths inside it. */
#include "os/windows/win32.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

/* Without FILE_SHARE_DELETE, so that it cannot be renamed. */
static HANDLE hold_folder(const wchar_t *path, DWORD access)
{
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static os_file_error make_folders(wchar_t *path, SECURITY_ATTRIBUTES *rights)
{
    if (CreateDirectoryW(path, rights) || GetLastError() == ERROR_ALREADY_EXISTS)
        return 0;
    wchar_t *separator = wcsrchr(path, L'\\');
    if (GetLastError() != ERROR_PATH_NOT_FOUND || !separator)
        return last_file_error();
    *separator = L'\0';
    const os_file_error error = make_folders(path, rights);
    *separator = L'\\';
    if (error)
        return error;
    return CreateDirectoryW(path, rights) || GetLastError() == ERROR_ALREADY_EXISTS ? 0 : last_file_error();
}

static os_file_error hold_or_make(wchar_t *path, HANDLE *handle)
{
    const DWORD access = FILE_LIST_DIRECTORY | FILE_READ_ATTRIBUTES | READ_CONTROL;
    *handle = hold_folder(path, access);
    if (*handle == INVALID_HANDLE_VALUE && last_file_error() == OS_FILE_MISSING) {
        SECURITY_ATTRIBUTES rights = {.nLength = sizeof rights, .lpSecurityDescriptor = privacy_describe()};
        const os_file_error error = rights.lpSecurityDescriptor ? make_folders(path, &rights) : last_file_error();
        LocalFree(rights.lpSecurityDescriptor);
        if (error)
            return error;
        *handle = hold_folder(path, access);
    }
    return *handle == INVALID_HANDLE_VALUE ? last_file_error() : 0;
}

/* Some file systems, RAM disks among them, cannot tell. Each file is checked when it is read, whatever its path. */
static void follow_links(os_folder *folder)
{
    const DWORD room = GetFinalPathNameByHandleW(folder->handle, NULL, 0, 0) + 1;
    wchar_t *path = calloc(room, sizeof *path);
    const DWORD length = path ? GetFinalPathNameByHandleW(folder->handle, path, room, 0) : 0;
    const bool is_known = length > 0 && length < room;
    free(is_known ? folder->path : path);
    if (is_known)
        folder->path = path;
}

static os_file_error check_folder(HANDLE handle)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(handle, &facts))
        return last_file_error();
    return facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? privacy_check(handle) : ERROR_DIRECTORY;
}

os_file_error os_folder_open_private(const char *path, os_folder *folder)
{
    *folder = (os_folder){.handle = INVALID_HANDLE_VALUE, .path = wide_path(path)};
    os_file_error error = folder->path ? hold_or_make(folder->path, &folder->handle) : last_file_error();
    if (!error)
        error = check_folder(folder->handle);
    if (error)
        os_folder_close(*folder);
    else
        follow_links(folder);
    return error;
}

void os_folder_close(os_folder folder)
{
    if (folder.handle != INVALID_HANDLE_VALUE)
        CloseHandle(folder.handle);
    free(folder.path);
}

os_file_error os_folder_check_writable(os_folder folder)
{
    HANDLE probe = hold_folder(folder.path, FILE_ADD_FILE);
    if (probe == INVALID_HANDLE_VALUE)
        return last_file_error();
    CloseHandle(probe);
    return 0;
}

/* For free(), or NULL. */
static wchar_t *path_in(os_folder folder, const char *name)
{
    wchar_t *wide = wide_from_utf8(name);
    wchar_t *path = wide ? malloc((wcslen(folder.path) + wcslen(wide) + 2) * sizeof *path) : NULL;
    if (path) {
        wcscpy(path, folder.path);
        wcscat(wcscat(path, path[wcslen(path) - 1] == L'\\' ? L"" : L"\\"), wide);
    }
    free(wide);
    return path;
}

static bool is_regular(DWORD attributes)
{
    return !(attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT));
}

static os_file_error read_private(HANDLE file, size_t limit, os_file_contents *contents)
{
    BY_HANDLE_FILE_INFORMATION facts;
    if (!GetFileInformationByHandle(file, &facts))
        return last_file_error();
    const os_file_error error = is_regular(facts.dwFileAttributes) ? privacy_check(file) : OS_FILE_NOT_REGULAR;
    return error ? error : read_open_file(file, limit, contents);
}

os_file_error os_folder_read(os_folder folder, const char *name, size_t limit, os_file_contents *contents)
{
    *contents = (os_file_contents){0};
    wchar_t *path = path_in(folder, name);
    if (!path)
        return OS_FILE_NO_MEMORY;
    const DWORD flags = FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_BACKUP_SEMANTICS;
    HANDLE file = open_wide(path, GENERIC_READ | FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, flags);
    /* A cache that may not be written can still be read. */
    if (file == INVALID_HANDLE_VALUE && last_file_error() != OS_FILE_MISSING)
        file = open_wide(path, GENERIC_READ, OPEN_EXISTING, flags);
    const os_file_error error = file == INVALID_HANDLE_VALUE ? last_file_error() : read_private(file, limit, contents);
    if (!error) {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        SetFileTime(file, NULL, NULL, &now);
    }
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    free(path);
    return error;
}

static os_file_error write_new(const wchar_t *path, const void *bytes, size_t count)
{
    SECURITY_ATTRIBUTES rights = {.nLength = sizeof rights, .lpSecurityDescriptor = privacy_describe()};
    if (!rights.lpSecurityDescriptor)
        return last_file_error();
    HANDLE file = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_DELETE, &rights, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    const os_file_error error = file == INVALID_HANDLE_VALUE ? last_file_error() : write_at(file, 0, bytes, count);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    LocalFree(rights.lpSecurityDescriptor);
    return error;
}

/* Windows does not replace a file while a reader or a virus scanner has it open, which is never for long. */
static os_file_error move_over(const wchar_t *from, const wchar_t *to)
{
    for (DWORD milliseconds = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); milliseconds *= 2) {
        const os_file_error error = last_file_error();
        if (milliseconds > 256 || (error != ERROR_ACCESS_DENIED && error != ERROR_SHARING_VIOLATION))
            return error;
        Sleep(milliseconds);
    }
    return 0;
}

os_file_error os_folder_replace(os_folder folder, const char *name, const void *bytes, size_t count)
{
    /* Containers that share a folder repeat process numbers, so the time is part of the name. */
    static atomic_uint files_made;
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    char unfinished_name[MAX_PATH];
    snprintf(unfinished_name, sizeof unfinished_name, "%s" OS_UNFINISHED_MARK "%lu-%u-%lu", name, GetCurrentProcessId(),
             atomic_fetch_add(&files_made, 1), now.LowPart);

    wchar_t *unfinished = path_in(folder, unfinished_name);
    wchar_t *finished = path_in(folder, name);
    os_file_error error = unfinished && finished ? write_new(unfinished, bytes, count) : OS_FILE_NO_MEMORY;
    if (!error)
        error = move_over(unfinished, finished);
    if (error && unfinished)
        DeleteFileW(unfinished);
    free(finished);
    free(unfinished);
    return error;
}

void os_folder_remove(os_folder folder, const char *name)
{
    wchar_t *path = path_in(folder, name);
    if (path)
        DeleteFileW(path);
    free(path);
}

static double seconds_between(FILETIME from, FILETIME to)
{
    return 1e-7 * (double)(int64_t)(from_halves(to.dwHighDateTime, to.dwLowDateTime) -
                                    from_halves(from.dwHighDateTime, from.dwLowDateTime));
}

void os_folder_list(os_folder folder, void (*visit)(const os_folder_item *item, void *context), void *context)
{
    wchar_t *pattern = path_in(folder, "*");
    WIN32_FIND_DATAW found;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &found) : INVALID_HANDLE_VALUE;
    free(pattern);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    do {
        char *name = is_regular(found.dwFileAttributes) ? utf8_from_wide(found.cFileName) : NULL;
        const size_t bytes = (size_t)from_halves(found.nFileSizeHigh, found.nFileSizeLow);
        if (name)
            visit(&(os_folder_item){name, bytes, seconds_between(found.ftLastWriteTime, now)}, context);
        free(name);
    } while (FindNextFileW(listing, &found));
    FindClose(listing);
}
