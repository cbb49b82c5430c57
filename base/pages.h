/* Touching fresh memory a small page at a time can cost as much as the work that fills it. */
#pragma once

#include <stddef.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* Asks for huge pages for a block that is about to be filled. Does nothing to a small one. */
void prefer_huge_pages(void *block, size_t size);

/* g_strndup, with that hint. */
char *text_copy(const char *text, size_t length);
