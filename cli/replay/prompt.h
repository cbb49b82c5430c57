/* Lines from the user: edited and remembered at a terminal, and as they come from anything else. */
#pragma once

#include "base/diag.h"

typedef struct Prompt Prompt;

Prompt *prompt_open(Diag *diag); /* NULL on failure */
void prompt_close(Prompt *prompt);

bool prompt_is_interactive(const Prompt *prompt);

/* NULL at the end of the input. The caller frees it. */
char *prompt_read(Prompt *prompt);
