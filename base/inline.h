#pragma once

/* For a function that is quick only once its caller's constants have been folded into it. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* GCC 12 loses the hint of GLib's G_LIKELY, and then puts the rare case in the straight path. */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
