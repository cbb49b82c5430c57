#include <stdio.h>

#include "cli/options.h"

int main(void) {
    fputs("gcnsim " GCNSIM_VERSION " has no commands\n", stderr);
    return EXIT_UNREADABLE;
}
