#pragma once

/* The one copy of `text`, which lasts as long as the process; NULL for NULL. Any thread may call it.
 * g_intern_string would leak its whole table each time that grows. */
const char *intern(const char *text);
