#include "isa/readers/llvm_tools.h"

#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/interrupt.h"
#include "base/order.h"

enum { POLL_MILLISECONDS = 100 };
enum { OUTPUT_LIMIT = 1 << 30, MESSAGES_LIMIT = 1 << 24, VERSION_SECONDS = 20 };

typedef struct Copy {
    char *path, *real_path;
    unsigned version, order;
} Copy;

typedef ARRAY(Copy) Copies;

static void add_copy(Copies *copies, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) || g_file_test(path, G_FILE_TEST_IS_DIR))
        return;
    g_autofree char *real_path = realpath(path, NULL);
    if (!real_path)
        return;
    for (size_t i = 0; i < copies->count; i++)
        if (strcmp(copies->items[i].real_path, real_path) == 0)
            return;
    const Copy copy = {g_strdup(path), g_steal_pointer(&real_path), .order = copies->count};
    *ARRAY_PUSH(copies) = copy;
}

/* Debian puts the release after the name: llvm-mc-22. */
static void add_folder(Copies *copies, const char *folder, const char *tool) {
    g_autofree char *plain = g_build_filename(folder, tool, NULL);
    g_autofree char *pattern = g_strconcat(plain, "-[0-9][0-9]", NULL);
    add_copy(copies, plain);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_copy(copies, found.gl_pathv[i]);
    globfree(&found);
}

static unsigned number_after(const char *text, const char *prefix) {
    for (const char *at = text; (at = strstr(at, prefix)); at++)
        if (g_ascii_isdigit(at[strlen(prefix)]))
            return strtoul(at + strlen(prefix), NULL, 10);
    return 0;
}

/* Asking the tool costs as much as using it, so its path is asked first. */
static unsigned find_version(const Copy *copy) {
    const unsigned suffix = number_after(strrchr(copy->real_path, '/'), "-");
    const unsigned named = suffix ?: number_after(copy->real_path, "/llvm-");
    g_auto(ToolRun) run = {0};
    Diag unused;
    if (named || !tool_run((const char *[]){copy->path, "--version", NULL}, "", VERSION_SECONDS, &run, &unused))
        return named;
    size_t size;
    const char *output = g_bytes_get_data(run.output, &size);
    g_autofree char *text = g_strndup(size ? output : "", size);
    return number_after(text, "version ");
}

static int compare_copies(const void *left, const void *right) {
    const Copy *a = left, *b = right;
    return ORDER(b->version, a->version) ?: ORDER(a->order, b->order);
}

static void sort_newest_first(Copies *copies, size_t first) {
    if (copies->count - first < 2)
        return;
    for (size_t i = first; i < copies->count; i++)
        copies->items[i].version = find_version(&copies->items[i]);
    qsort(copies->items + first, copies->count - first, sizeof(Copy), compare_copies);
}

static void add_installation(Copies *copies, const char *root, const char *tool) {
    static const char *const tool_folders[] = {"", "bin", "llvm/bin", "lib/llvm/bin"};
    for (size_t i = 0; i < G_N_ELEMENTS(tool_folders); i++) {
        g_autofree char *folder = g_build_filename(root, tool_folders[i], NULL);
        add_folder(copies, folder, tool);
    }
    sort_newest_first(copies, 0);
}

static void add_search_path(Copies *copies, const char *search_path, const char *tool) {
    const size_t first = copies->count;
    g_auto(GStrv) folders = g_strsplit(search_path, ":", -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder)
            add_folder(copies, *folder, tool);
    sort_newest_first(copies, first);
}

char **llvm_tool_list(const char *tool, const char *folder) {
    Copies copies = {0};
    const char *root = folder ?: g_getenv("ROCM_PATH"), *search_path = g_getenv("PATH");
    if (root && *root)
        add_installation(&copies, root, tool);
    if (!folder && search_path)
        add_search_path(&copies, search_path, tool);
    char **paths = g_new0(char *, copies.count + 1);
    for (size_t i = 0; i < copies.count; i++) {
        paths[i] = copies.items[i].path;
        g_free(copies.items[i].real_path);
    }
    ARRAY_FREE(&copies);
    return paths;
}

char *llvm_tool_find(const char *tool, const char *folder, Diag *diag) {
    g_auto(GStrv) paths = llvm_tool_list(tool, folder);
    if (paths[0])
        return g_strdup(paths[0]);
    if (folder)
        diag_fail(diag, (Span){folder}, "this folder, given with --llvm, has no %s", tool);
    else
        diag_fail(diag, (Span){0}, "cannot find %s under ROCM_PATH or on PATH: install LLVM, or give --llvm DIR", tool);
    return NULL;
}

/* The tool's standard input and output are files in memory, so that only its messages need watching. */
typedef int MemoryFile;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(MemoryFile, close, -1)

static MemoryFile memory_file(const char *text) {
    const MemoryFile file = memfd_create("gcnsim", MFD_CLOEXEC);
    const ssize_t size = strlen(text);
    if (file < 0 || pwrite(file, text, size, 0) == size)
        return file;
    close(file);
    return -1;
}

/* Reads until the pipe closes. False if the time ran out first, or Ctrl-C came meanwhile. */
static bool collect_messages(int descriptor, unsigned timeout_seconds, GString *messages) {
    const int64_t deadline = g_get_monotonic_time() + (int64_t)timeout_seconds * G_USEC_PER_SEC;
    const bool was_interrupted = interrupt_requested();
    while (g_get_monotonic_time() < deadline && interrupt_requested() == was_interrupted) {
        if (poll(&(struct pollfd){descriptor, POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        char chunk[4096];
        const ssize_t size = read(descriptor, chunk, sizeof chunk);
        if (size <= 0)
            return true;
        if (messages->len < MESSAGES_LIMIT)
            g_string_append_len(messages, chunk, size);
    }
    return false;
}

static ToolEnd await_end(GPid child, bool in_time) {
    if (!in_time)
        kill(child, SIGKILL);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (!in_time)
        return TOOL_TIMED_OUT;
    if (WIFSIGNALED(status))
        return TOOL_CRASHED;
    return WEXITSTATUS(status) ? TOOL_FAILED : TOOL_SUCCEEDED;
}

bool tool_run(const char *const *argv, const char *input, unsigned timeout_seconds, ToolRun *run, Diag *diag) {
    *run = (ToolRun){0};
    g_auto(MemoryFile) source = memory_file(input ?: "");
    g_auto(MemoryFile) sink = memory_file("");
    if (source < 0 || sink < 0)
        return diag_fail(diag, (Span){argv[0]}, "cannot run: %s", g_strerror(errno));
    /* Our own descriptors all close on exec. Saying so lets GLib use posix_spawn, which is much quicker than fork. */
    const GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES;
    GPid child;
    int message_pipe;
    GError *error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, NULL, flags, NULL, NULL, source, sink, -1, NULL, NULL, 0, &child,
                                          NULL, NULL, &message_pipe, &error))
        return diag_take(diag, (Span){argv[0]}, error);
    prlimit(child, RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT}, NULL);
    g_autoptr(GString) messages = g_string_new(NULL);
    run->end = await_end(child, collect_messages(message_pipe, timeout_seconds, messages));
    close(message_pipe);
    run->messages = g_utf8_make_valid(messages->str, messages->len);
    g_autoptr(GMappedFile) output = g_mapped_file_new_from_fd(sink, FALSE, NULL);
    run->output = output ? g_mapped_file_get_bytes(output) : g_bytes_new(NULL, 0);
    return true;
}

void tool_run_clear(ToolRun *run) {
    g_clear_pointer(&run->output, g_bytes_unref);
    g_clear_pointer(&run->messages, g_free);
}
