/* Random code with branches, loops, calls and indexing, and with hazards of every kind. */
#pragma once

enum { RANDOM_FUNCTIONS = 40 };

/* That many functions, each of which can run alone. The caller frees the text. */
char *random_assembly(const char *mcpu, unsigned seed);
