/* Numbers, lanes and waves as people read them, the same in every output. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* "1,024" */
void append_thousands(GString *text, uint64_t number);

/* "1 error", "1,024 errors" */
void append_count(GString *text, uint64_t count, const char *noun);

/* "lane 3", "lanes 0-15, 32", "all lanes" */
void append_lanes(GString *text, uint64_t lanes);

/* "workgroup (1,0,0), wave 2" */
void append_wave(GString *text, const uint32_t workgroup[3], uint32_t wave);
