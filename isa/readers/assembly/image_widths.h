/* The width that assembly text gives each image instruction's address, which the encoding loses. */
#pragma once

#include "isa/readers/assembly/source.h"

/* Fills `stated_widths`, while `lines` still holds the markers of `source`. If the program has an image instruction,
 * the assembler runs once more to expand macros and expressions. Should that fail, no width is stated. */
void image_widths_read(Program *program, const AssemblySource *source, const ReadOptions *options);
