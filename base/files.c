#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STREAM_LIMIT = 1 << 30, STREAM_CHUNK = 1 << 16 };

static bool fail_with_errno(Diag *diag, const char *path, const char *action) {
    return diag_fail(diag, (Span){path}, "cannot %s: %s", action, g_strerror(errno));
}

static GBytes *read_stream(int descriptor, const char *path, Diag *diag) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    guint8 chunk[STREAM_CHUNK];
    ssize_t size = 0;
    while (bytes->len < STREAM_LIMIT && (size = read(descriptor, chunk, sizeof chunk)) > 0)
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
    return size ? g_utf8_make_valid(data + mark, size - mark) : g_strdup("");
}

/* A device or pipe cannot be replaced, only written to. */
static bool write_in_place(const char *path, const void *data, size_t size, Diag *diag) {
    FILE *stream = fopen(path, "we");
    if (!stream)
        return fail_with_errno(diag, path, "write");
    const bool written = fwrite(data, 1, size, stream) == size;
    return (fclose(stream) == 0 && written) || fail_with_errno(diag, path, "write");
}

bool file_write(const char *path, const void *data, size_t size, Diag *diag) {
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_in_place(path, data, size, diag);
    g_autofree char *linked = realpath(path, NULL);
    GError *error = NULL;
    return g_file_set_contents_full(linked ? linked : path, size ? data : "", size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    exists ? status.st_mode & 0777 : 0666, &error) ||
           diag_take(diag, (Span){path}, error);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
