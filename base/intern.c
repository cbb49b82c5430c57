#include "base/intern.h"

#include <glib.h>

enum { CHUNK_BYTES = 1 << 14 };

const char *intern(const char *text) {
    static GMutex lock;
    static GStringChunk *copies;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    copies = copies ?: g_string_chunk_new(CHUNK_BYTES);
    return text ? g_string_chunk_insert_const(copies, text) : NULL;
}
