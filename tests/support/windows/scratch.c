#include "support/scratch.h"

#include "support/testing.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

static char earlier[MAX_PATH];
static wchar_t scratch[MAX_PATH];

int enter_scratch(void **state)
{
    (void)state;
    wchar_t base[MAX_PATH];
    GetCurrentDirectoryW(MAX_PATH, base); /* under Wine, TEST_SOURCES has no drive and must stay in reach */
    swprintf(scratch, MAX_PATH, L"%ls\\ferry t\u00e9st %lu %lu", base, GetCurrentProcessId(), GetTickCount());
    const bool is_there = GetCurrentDirectoryA(sizeof earlier, earlier) && CreateDirectoryW(scratch, NULL) &&
                          SetCurrentDirectoryW(scratch);
    return is_there ? 0 : -1;
}

/* `path` has room for any name. */
static bool remove_tree(wchar_t *path)
{
    wchar_t *name = path + wcslen(path) + 1;
    WIN32_FIND_DATAW found;
    HANDLE listing = FindFirstFileW(wcscat(path, L"\\*"), &found);
    for (bool has_more = listing != INVALID_HANDLE_VALUE; has_more; has_more = FindNextFileW(listing, &found)) {
        wcscpy(name, found.cFileName);
        if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
            DeleteFileW(path);
        else if (wcscmp(name, L".") != 0 && wcscmp(name, L"..") != 0)
            remove_tree(path);
    }
    FindClose(listing);
    name[-1] = L'\0';
    return RemoveDirectoryW(path);
}

int leave_scratch(void **state)
{
    (void)state;
    static wchar_t path[32768];
    wcscat(wcscpy(path, L"\\\\?\\"), scratch);
    return SetCurrentDirectoryA(earlier) && remove_tree(path) ? 0 : -1;
}

void write_bytes(const char *path, const void *bytes, size_t count)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[MAX_PATH];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        CreateDirectoryA(folder, NULL);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *characters)
{
    write_bytes(path, characters, strlen(characters));
}
