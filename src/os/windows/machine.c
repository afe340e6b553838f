/* Only the command links this, and its manifest makes UTF-8 the encoding of the calls that end in A. */
#include "os/machine.h"

#include "os/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const bool os_has_icd_files = false;
const bool os_has_registry = true;

static os_words words_of(const char *string)
{
    os_words copy;
    snprintf(copy.text, sizeof copy.text, "%s", string);
    return copy;
}

/* GetVersionEx tells a program only of the versions that its manifest knows. */
os_words os_system_name(void)
{
    os_library *core = (os_library *)GetModuleHandleA("ntdll.dll");
    LONG(WINAPI * ask)(OSVERSIONINFOW *) = (__typeof__(ask))os_library_find(core, "RtlGetVersion");
    const char *(*wine_version)(void) = (__typeof__(wine_version))os_library_find(core, "wine_get_version");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (ask)
        ask(&version);
    os_words name;
    snprintf(name.text, sizeof name.text, "Windows %lu.%lu.%lu%s%s", version.dwMajorVersion, version.dwMinorVersion,
             version.dwBuildNumber, wine_version ? ", under Wine " : "", wine_version ? wine_version() : "");
    return name;
}

bool os_is_administrator(void)
{
    char group[SECURITY_MAX_SID_SIZE] __attribute__((aligned(8)));
    DWORD size = sizeof group;
    BOOL is_member = FALSE;
    return CreateWellKnownSid(WinBuiltinAdministratorsSid, NULL, group, &size) &&
           CheckTokenMembership(NULL, group, &is_member) && is_member;
}

os_path_kind os_path_kind_of(const char *path)
{
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return OS_PATH_MISSING;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_PATH_FOLDER : OS_PATH_OTHER;
}

/* NTFS lists them in order. */
bool os_list_names(const char *folder, void (*visit)(const char *name, void *context), void *context)
{
    os_words pattern;
    snprintf(pattern.text, sizeof pattern.text, "%s/*", folder);
    WIN32_FIND_DATAA found;
    HANDLE listing = FindFirstFileA(pattern.text, &found);
    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do {
        if (found.cFileName[0] != '.')
            visit(found.cFileName, context);
    } while (FindNextFileA(listing, &found));
    FindClose(listing);
    return true;
}

bool os_read_start(const char *path, os_words *start)
{
    HANDLE file;
    os_file_error error = open_path(path, GENERIC_READ, OPEN_EXISTING, &file);
    DWORD count = 0;
    if (!error) {
        if (GetFileType(file) != FILE_TYPE_DISK)
            error = OS_FILE_NOT_REGULAR;
        else if (!ReadFile(file, start->text, sizeof start->text - 1, &count, NULL))
            error = last_file_error();
        CloseHandle(file);
    }
    start->text[count] = '\0';
    if (error)
        *start = words_of(os_file_reason(error).text);
    return !error;
}

os_words os_file_of_function(os_function function)
{
    const char *address = NULL;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    os_words path = {""};
    HMODULE module;
    if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           address, &module))
        GetModuleFileNameA(module, path.text, sizeof path.text - 1);
    return path;
}

void os_list_registered_drivers(void (*visit)(const char *library, void *context), void *context)
{
    HKEY vendors;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, OS_DRIVERS_KEY, 0, KEY_QUERY_VALUE, &vendors) != ERROR_SUCCESS)
        return;
    DWORD count = 0;
    RegQueryInfoKeyA(vendors, NULL, NULL, NULL, NULL, NULL, NULL, &count, NULL, NULL, NULL, NULL);
    for (DWORD i = 0; i < count; i++) {
        os_words library;
        DWORD length = sizeof library.text;
        DWORD type = REG_NONE;
        DWORD is_off = 0;
        DWORD size = sizeof is_off;
        if (RegEnumValueA(vendors, i, library.text, &length, NULL, &type, (BYTE *)&is_off, &size) == ERROR_SUCCESS &&
            type == REG_DWORD && !is_off)
            visit(library.text, context);
    }
    RegCloseKey(vendors);
}

os_node_access os_node_try(const char *path, os_words *reason)
{
    (void)path;
    *reason = words_of("Windows has no device nodes");
    return OS_NODE_DEAD;
}

os_node_group os_node_group_of(const char *path)
{
    (void)path;
    return (os_node_group){0};
}
