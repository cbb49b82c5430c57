/* What the printers of the formats share. */
#pragma once

#include "isa/encoding/print.h"

typedef struct Printer {
    GString *out;
    const Target *target;
    const Inst *inst;
    bool has_operand; /* so the next one needs a comma */
} Printer;

/* These append `prefix` and then the value. */
void print_number(GString *out, const char *prefix, int64_t value);
void print_hex(GString *out, const char *prefix, int64_t value);

/* Starts the next operand, and returns `out`. */
GString *print_separator(Printer *printer);

/* Prints the operand in this role as the next one. False, with nothing printed, if there is none. */
bool print_role(Printer *printer, Role role);
void print_role_or_off(Printer *printer, Role role);

static inline void print_if(Printer *printer, bool condition, const char *text) {
    if (condition)
        g_string_append(printer->out, text);
}

static inline void print_nonzero(Printer *printer, const char *prefix, int64_t value) {
    if (value)
        print_number(printer->out, prefix, value);
}

/* Each prints all that follows the mnemonic. */
void print_scalar(Printer *printer, const char *label);
void print_vector(Printer *printer);
void print_memory(Printer *printer);
void print_export(Printer *printer);

/* Appends a permutation of four lanes, two bits each, as "0,1,2,3". */
void print_quad(GString *out, unsigned lanes);
