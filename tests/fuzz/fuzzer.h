/* What the libFuzzer targets share. */
#pragma once

#include "isa/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each processor in turn, as `choice` rises. */
Target target_by_choice(unsigned choice);

/* The bytes up to any NUL, as valid UTF-8. The caller frees it. */
char *text_of_bytes(const uint8_t *data, size_t size);

/* Asks the program everything that a report would. */
void program_visit(const Program *program);
