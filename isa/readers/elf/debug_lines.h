/* DWARF line tables. */
#pragma once

#include "isa/program.h"

/* Fills `table` from a code object whose relocations have been applied. Source lines only add to a report, so debug
 * information that cannot be read is passed over. */
void debug_lines_read(GBytes *bytes, LineTable *table);
