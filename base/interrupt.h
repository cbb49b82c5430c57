/* Lets Ctrl-C end long work early and in good order. */
#pragma once

#include <stdbool.h>

void interrupt_request(void); /* safe in a signal handler */
bool interrupt_requested(void);
