#include "base/pages.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

void prefer_huge_pages(void *block, size_t size) {
    const size_t lead = -(uintptr_t)block % HUGE_PAGE_BYTES;
    if (size >= lead + HUGE_PAGE_BYTES)
        madvise((char *)block + lead, (size - lead) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

char *text_copy(const char *text, size_t length) {
    char *copy = g_malloc(length + 1);
    prefer_huge_pages(copy, length);
    copy[length] = '\0';
    return memcpy(copy, text, length);
}
