/* The instructions that the seed files offer for one target and one list of passes. */
#pragma once

#include "isa/mir/run_lines.h"
#include "isa/program.h"

enum { MOST_CLUSTERS = 8, MOST_MENTIONS = 16 };

/* Registers that must move together, because operands of the instruction share them. */
typedef struct Cluster {
    Reg first;
    uint8_t count;
    uint8_t alignment; /* it may move by multiples of this */
    bool written;
} Cluster;

/* A numbered register, or a tuple of them, in the text. */
typedef struct Mention {
    uint32_t start, end;
    Reg first;
    uint8_t count, cluster;
} Mention;

/* A line of MIR whose registers can be changed. */
typedef struct Template {
    char *text;
    const OpInfo *info;
    Mention mentions[MOST_MENTIONS]; /* in the order of the text */
    Cluster clusters[MOST_CLUSTERS];
    unsigned mention_count, cluster_count;
} Template;

/* Instructions that someone put in one function, and so are likely to interact: indexes into Pool.templates. */
typedef ARRAY(uint32_t) Company;
typedef ARRAY(Company) CompanyList; /* the functions of one file */

typedef struct Pool {
    RunLine line;
    ARRAY(Template) templates; /* no two differ only in their register numbers */
    ARRAY(CompanyList) files;
    GHashTable *indexes; /* by a template's text with its registers at 0 */
} Pool;

/* Adds the plain machine instructions of `seed` that its target has. */
void pool_add(Pool *pool, const Program *seed);
void pool_clear(Pool *pool);

/* REG_S0, REG_V0 or REG_A0. */
static inline Reg register_file(Reg reg) {
    return reg >= REG_A0 ? REG_A0 : reg >= REG_V0 ? REG_V0 : REG_S0;
}

/* The line with each cluster starting at its entry of `firsts`. The caller frees it. */
char *template_print(const Template *template, const Reg firsts[MOST_CLUSTERS]);
