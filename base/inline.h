#pragma once

/* For a function that is quick only once its caller's constants have been folded into it. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
