#include "tools.h"

#include "unsupported.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *temporary_folder;
static const char *folder; /* of the files between the steps */
static bool prints_steps;
static string_list made_files;
static volatile sig_atomic_t interruption;

static _Noreturn void quit_for(const char *verb, const char *path)
{
    quit(EXIT_FAILURE, "cannot %s %s: %s", verb, path, strerror(errno));
}

char *read_file(const char *path, size_t *bytes)
{
    struct stat facts;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &facts) != 0)
        quit_for("read", path);
    char *contents = allocate_forever((size_t)facts.st_size + 1);
    *bytes = fread(contents, 1, (size_t)facts.st_size, file);
    if (ferror(file))
        quit_for("read", path);
    fclose(file);
    return contents;
}

void write_file(const char *path, const void *contents, size_t bytes)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(contents, 1, bytes, file) != bytes || fclose(file) != 0)
        quit_for("write", path);
}

void require_file(const char *path)
{
    if (access(path, R_OK) != 0)
        quit_for("read", path);
}

bool is_regular_file(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

const char *absolute_path(const char *path)
{
    char *whole = realpath(path, allocate_forever(PATH_MAX));
    if (!whole)
        quit_for("find", path);
    return whole;
}

/* An installation can be moved, so its parts are found from the program's own place. A build tree has a file beside
 * the program that names the sources' folder. */
const toolchain *toolchain_find(void)
{
    static toolchain found;
    if (found.clang)
        return &found;
    const char *self = absolute_path("/proc/self/exe");
    const char *own = formatted("%.*s", (int)(base_name(self) - self - 1), self);
    const char *pointer = formatted("%s/ferry-cc.sources", own);
    if (access(pointer, F_OK) == 0) {
        size_t bytes = 0;
        const char *sources = read_file(pointer, &bytes);
        const int length = (int)strcspn(sources, "\n");
        found = (toolchain){.cuda_headers = formatted("%.*s/src/cuda/include", length, sources),
                            .ferry_headers = formatted("%.*s/include", length, sources),
                            .cuda_library_folder = own,
                            .ferry_library_folder = absolute_path(formatted("%s/..", own))};
    } else {
        found.ferry_headers = absolute_path(formatted("%s/%s", own, BINDIR_TO_INCLUDEDIR));
        found.cuda_headers = absolute_path(formatted("%s/ferry-cuda", found.ferry_headers));
        found.cuda_library_folder = found.ferry_library_folder =
            absolute_path(formatted("%s/%s", own, BINDIR_TO_LIBDIR));
    }
    const char *chosen = getenv("FERRY_CLANG");
    found.clang = chosen && *chosen ? chosen : CLANG_PATH;
    return &found;
}

static int remove_entry(const char *path, const struct stat *facts, int type, struct FTW *place)
{
    (void)facts, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(temporary_folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* The tool that is running gets the signal from the terminal too, and the files go once it has ended. */
static void note_interruption(int signal_number)
{
    interruption = signal_number;
}

const char *hidden_headers(void)
{
    return formatted("%s/" HIDDEN_HEADERS, temporary_folder);
}

void tools_start(const char *keep_folder, bool is_verbose)
{
    prints_steps = is_verbose;
    const char *base = getenv("TMPDIR");
    char *pattern = formatted("%s/ferry-cc-XXXXXX", base && *base ? base : "/tmp");
    temporary_folder = mkdtemp(pattern);
    if (!temporary_folder || atexit(remove_folder) != 0 || mkdir(hidden_headers(), 0700) != 0)
        quit_for("make", pattern);
    hide_unsupported_headers(hidden_headers());
    folder = keep_folder ? absolute_path(keep_folder) : temporary_folder;
    struct sigaction before;
    if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART}, NULL);
}

const char *intermediate_file(const char *source, const char *suffix)
{
    const char *path = formatted("%s/%s.%s", folder, stem_of(source), suffix);
    for (size_t i = 0; i < made_files.count; i++)
        if (strcmp(made_files.each[i], path) == 0)
            path = formatted("%s/%s.%zu.%s", folder, stem_of(source), made_files.count, suffix);
    string_list_add(&made_files, path);
    return path;
}

/* The tool's messages go through a file, since some are reworded. */
bool try_tool(string_list line, char **messages)
{
    for (size_t i = 0; prints_steps && i < line.count; i++)
        fprintf(stderr, "%s%c", line.each[i], i + 1 < line.count ? ' ' : '\n');
    const char *log = formatted("%s/messages", temporary_folder);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int status = 0;
    errno = posix_spawnp(&child, line.each[0], &actions, NULL, (char *const *)line.each, environ);
    if (errno != 0 || waitpid(child, &status, 0) < 0)
        quit_for("run", line.each[0]);
    posix_spawn_file_actions_destroy(&actions);

    size_t bytes = 0;
    *messages = read_file(log, &bytes);
    if (interruption)
        exit(128 + interruption);
    if (WIFSIGNALED(status))
        quit(EXIT_FAILURE, "%s ended with: %s\n%s", line.each[0], strsignal(WTERMSIG(status)), *messages);
    return WEXITSTATUS(status) == 0;
}

void run_tool(string_list line)
{
    char *messages = NULL;
    const bool succeeded = try_tool(line, &messages);
    print_messages(messages);
    if (!succeeded)
        exit(EXIT_FAILURE);
}
