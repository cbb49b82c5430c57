#include "base/interrupt.h"

#include <stdatomic.h>

static atomic_bool requested;

void interrupt_request(void) {
    requested = true;
}

bool interrupt_requested(void) {
    return requested;
}

void interrupt_forget(void) {
    requested = false;
}
