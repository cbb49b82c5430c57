#include "sim/crosscheck/passes.h"

#include <string.h>

#define WAIT_PASS "si-insert-waitcnts"

static const char *const pass_by_kind[KIND_COUNT] = {
    [KIND_WAIT_STATE] = HAZARD_PASS,
    [KIND_WAITCNT] = WAIT_PASS,
    [KIND_KILL] = "si-lower-control-flow",
};

/* The rules that are not the job of their kind's pass. */
static const struct {
    const char *rule, *pass;
} pass_by_rule[] = {
    {"needless-nop", HAZARD_PASS},
    {"needless-wait", WAIT_PASS},
    {"gws-endpgm", WAIT_PASS},
    {"smem-self-overwrite", NULL}, /* only the register allocator can avoid it */
};

static bool includes(const char *passes, const char *pass) {
    return !*passes || (pass && strstr(passes, pass));
}

bool passes_are_judged(const char *passes) {
    for (FindingKind kind = 0; kind < KIND_COUNT; kind++)
        if (includes(passes, pass_by_kind[kind]))
            return true;
    return false;
}

unsigned passes_leave_out(const char *passes) {
    return includes(passes, WAIT_PASS) ? 0 : 1 << KIND_WAITCNT;
}

bool passes_answer_for(const char *passes, const Finding *finding) {
    for (size_t i = 0; i < G_N_ELEMENTS(pass_by_rule); i++)
        if (strcmp(finding->rule, pass_by_rule[i].rule) == 0)
            return includes(passes, pass_by_rule[i].pass);
    return includes(passes, pass_by_kind[finding->kind]);
}
