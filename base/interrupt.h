/* Lets Ctrl-C end long work early and in good order. */
#pragma once

#include <stdbool.h>

void interrupt_request(void); /* safe in a signal handler */
bool interrupt_requested(void);
void interrupt_forget(void); /* once it has been acted on, where the program goes on */
