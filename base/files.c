#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/interrupt.h"
#include "base/pages.h"

enum { STREAM_LIMIT = 1 << 30, STREAM_CHUNK = 1 << 16, POLL_MILLISECONDS = 100 };
enum { LEAST_RESERVED = 1 << 19, MOST_RESERVED = 1 << 24 };

static bool fail_with_errno(Diag *diag, const char *path, const char *action) {
    return diag_fail(diag, (Span){path}, "cannot %s: %s", action, g_strerror(errno));
}

/* As `read`, but Ctrl-C ends the wait for a writer, whichever thread gets the signal. */
static ssize_t read_unless_interrupted(int descriptor, void *into, size_t size) {
    while (poll(&(struct pollfd){descriptor, POLLIN}, 1, POLL_MILLISECONDS) <= 0) {
        if (interrupt_requested()) {
            errno = EINTR;
            return -1;
        }
    }
    return read(descriptor, into, size);
}

static GBytes *read_stream(int descriptor, const char *path, Diag *diag) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 chunk[STREAM_CHUNK];
    ssize_t size = 0;
    while (bytes->len < STREAM_LIMIT && (size = read_unless_interrupted(descriptor, chunk, sizeof chunk)) > 0)
        g_byte_array_append(bytes, chunk, size);
    if (size == 0)
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    if (size < 0)
        fail_with_errno(diag, path, "read");
    else
        diag_fail(diag, (Span){path}, "a stream may hold at most 1 GiB; give a file instead");
    return NULL;
}

static GBytes *map_file(int descriptor, const char *path, Diag *diag) {
    GError *error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(descriptor, FALSE, &error);
    if (file)
        return g_mapped_file_get_bytes(file);
    diag_take(diag, (Span){path}, error);
    return NULL;
}

GBytes *file_read(const char *path, Diag *diag) {
    if (strcmp(path, "-") == 0)
        return read_stream(STDIN_FILENO, path, diag);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail_with_errno(diag, path, "open");
        return NULL;
    }
    struct stat status;
    const bool mappable = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    GBytes *bytes = mappable ? map_file(descriptor, path, diag) : read_stream(descriptor, path, diag);
    close(descriptor);
    return bytes;
}

uint64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

/* Ten times as fast as validating UTF-8, which for most files it makes needless. */
static bool is_ascii(const char *data, size_t size) {
    uint64_t bits = 0, word = 0;
    for (; size >= sizeof word; data += sizeof word, size -= sizeof word) {
        memcpy(&word, data, sizeof word);
        bits |= word;
    }
    memcpy(&word, data, size);
    return !((bits | word) & 0x8080808080808080);
}

char *text_from_bytes(GBytes *bytes, const char *path, Diag *diag) {
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0)) {
        GError *error = NULL;
        char *text = g_convert(data, size, "UTF-8", "UTF-16", NULL, NULL, &error);
        if (!text)
            diag_take(diag, (Span){path}, error);
        return text;
    }
    if (size && memchr(data, 0, size)) {
        diag_fail(diag, (Span){path}, "not a text file: it holds NUL bytes");
        return NULL;
    }
    const size_t mark = size >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (!size || is_ascii(data, size))
        return text_copy(data ?: "", size);
    return g_utf8_make_valid(data + mark, size - mark);
}

struct OutputFile {
    FILE *stream;
    char *path;               /* as it was given */
    char *target, *temporary; /* NULL for a device or pipe, which cannot be replaced, only written to */
    int error;                /* the first errno */
    off_t written, reserved;
    char buffer[STREAM_CHUNK];
};

static FILE *open_temporary(OutputFile *file, const struct stat *existing) {
    file->target = realpath(file->path, NULL) ?: g_strdup(file->path);
    file->temporary = g_strconcat(file->target, ".XXXXXX", NULL);
    const int descriptor =
        g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, existing ? existing->st_mode & 0777 : 0666);
    if (descriptor >= 0 && existing)
        fchmod(descriptor, existing->st_mode & 0777); /* whatever the umask */
    if (descriptor >= 0)
        return fdopen(descriptor, "w");
    g_clear_pointer(&file->temporary, g_free);
    return NULL;
}

static FILE *open_named(OutputFile *file) {
    struct stat status;
    if (stat(file->path, &status) != 0)
        return open_temporary(file, NULL);
    return S_ISREG(status.st_mode) ? open_temporary(file, &status) : fopen(file->path, "we");
}

OutputFile *output_open(const char *path, Diag *diag) {
    OutputFile *file = g_new0(OutputFile, 1);
    const bool is_standard = strcmp(path, "-") == 0;
    file->path = g_strdup(is_standard ? "standard output" : path);
    file->stream = is_standard ? fdopen(dup(STDOUT_FILENO), "w") : open_named(file);
    if (file->stream) {
        setvbuf(file->stream, file->buffer, _IOFBF, sizeof file->buffer);
        return file;
    }
    fail_with_errno(diag, path, "write");
    output_abandon(file);
    return NULL;
}

/* A file system takes a third less time to fill space that it has set aside. If it cannot, nothing else changes. */
static void reserve_ahead(OutputFile *file) {
    if (!file->temporary || file->error || file->written <= MAX(file->reserved, LEAST_RESERVED))
        return;
    const off_t end = file->written + MIN(file->written, MOST_RESERVED);
    fallocate(fileno(file->stream), FALLOC_FL_KEEP_SIZE, file->reserved, end - file->reserved);
    file->reserved = end;
}

void output_write(OutputFile *file, const void *data, size_t size) {
    file->written += (off_t)size;
    reserve_ahead(file);
    if (!file->error && size && fwrite(data, 1, size, file->stream) != size)
        file->error = errno;
}

bool output_commit(OutputFile *file, Diag *diag) {
    if (file->reserved && !file->error &&
        (fflush(file->stream) != 0 || ftruncate(fileno(file->stream), file->written) != 0))
        file->error = errno;
    if (fclose(g_steal_pointer(&file->stream)) != 0 && !file->error)
        file->error = errno;
    if (!file->error && file->temporary && rename(file->temporary, file->target) != 0)
        file->error = errno;
    errno = file->error;
    const bool committed = !file->error || fail_with_errno(diag, file->path, "write");
    if (committed)
        g_clear_pointer(&file->temporary, g_free);
    output_abandon(file);
    return committed;
}

void output_abandon(OutputFile *file) {
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        remove(file->temporary);
    g_free(file->path);
    g_free(file->target);
    g_free(file->temporary);
    g_free(file);
}

bool file_write(const char *path, const void *data, size_t size, Diag *diag) {
    OutputFile *file = output_open(path, diag);
    if (file)
        output_write(file, data, size);
    return file && output_commit(file, diag);
}

bool file_require_other(const char *output, const char *input, Diag *diag) {
    struct stat written, given;
    const bool is_same = stat(output, &written) == 0 && stat(input, &given) == 0 && S_ISREG(written.st_mode) &&
                         written.st_dev == given.st_dev && written.st_ino == given.st_ino;
    return !is_same || diag_fail(diag, (Span){output}, "this is the input, which writing would destroy");
}

static bool file_starts_with(const char *path, const char *signature) {
    Diag unused;
    g_autoptr(GBytes) bytes = file_read(path, &unused);
    const size_t length = strlen(signature);
    return bytes && g_bytes_get_size(bytes) >= length && memcmp(g_bytes_get_data(bytes, NULL), signature, length) == 0;
}

bool file_may_replace(const char *path, const OutputKind *kind, Diag *diag) {
    if (strcmp(path, "-") == 0 || !file_size(path))
        return true;
    g_autofree char *target = realpath(path, NULL);
    return (kind->suffix && g_str_has_suffix(target ?: path, kind->suffix)) ||
           file_starts_with(path, kind->signature) ||
           diag_fail(diag, (Span){path}, "this is not %s, and would be lost; remove it or choose another name",
                     kind->name);
}
