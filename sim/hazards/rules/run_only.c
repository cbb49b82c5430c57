/* What the tracker does not find. The engine and the memory model apply these, and the last two are notes. */
#include "sim/hazards/rules/tables.h"

// clang-format off
#define RUN_RULE(id, finding_kind, text, remark)                                                                       \
    {id, {0}, {text}, EVERYWHERE(1), .note = (remark), .kind = (finding_kind), .flags = DESCRIBES_ONLY}
#define PIXEL_RULE(id, text, remark)                                                                                   \
    {id, {0}, {text}, {1, 1, 1, 1, 1}, MANUAL, .note = (remark), .kind = KIND_KILL, .flags = DESCRIBES_ONLY}

static const Rule rows[] = {
    RUN_RULE("lds-race", KIND_LDS_RACE, "two waves touch one LDS byte between the same barriers, and one writes it",
             "Two atomics do not race. The verdict does not depend on which wave ran first."),
    RUN_RULE("global-bounds", KIND_OUT_OF_BOUNDS, "an access lies outside every buffer",
             "An access that a buffer instruction's range check drops is not one."),
    RUN_RULE("lds-bounds", KIND_OUT_OF_BOUNDS, "an access lies outside the workgroup's LDS",
             "Before gfx9, M0 is a limit too. The manuals have such a read give 0 and such a write do nothing, and "
             "Tensile's kernels rely on that, so lanes that share one address of 8 MiB or more get only a warning."),
    RUN_RULE("scratch-bounds", KIND_OUT_OF_BOUNDS, "an access lies outside the work-item's scratch", NULL),
    RUN_RULE("gds-bounds", KIND_OUT_OF_BOUNDS, "an access lies outside the GDS range in M0", NULL),
    RUN_RULE("register-bounds", KIND_OUT_OF_BOUNDS, "an operand lies beyond the registers that the kernel declares", NULL),
    RUN_RULE("uninitialized", KIND_UNINITIALIZED, "a value that nobody wrote reaches a buffer, an export, an address or a branch",
             "Copies, spills, scratch and LDS only carry the mark."),
    PIXEL_RULE("kill-revived", "a killed lane is active in a store, or in the last export with `vm`",
               "The hardware does not remember a kill, so restoring an older EXEC brings the lane back."),
    PIXEL_RULE("export-after-done", "a pixel wave exports after its `done` export", NULL),
    PIXEL_RULE("no-final-export", "a pixel wave ends with no `done` export, or no `vm` export",
               "A wave whose pixels are all killed must export too."),
    RUN_RULE("endless", KIND_HANG, "a wave is still running at --max-cycles", NULL),
    RUN_RULE("halted", KIND_HANG, "a wave halts, and no debugger is there to resume it", NULL),
    RUN_RULE("barrier-incomplete", KIND_HANG, "a wave waits at a barrier that another can never reach", NULL),
    RUN_RULE("needless-nop", KIND_NEEDLESS, "an s_nop could be shorter or absent", "Only with --needless, in `check` too."),
    RUN_RULE("needless-wait", KIND_NEEDLESS, "an s_waitcnt could be weaker or absent",
             "Only with --needless, in `check` too. Never a wait that may order memory for other waves."),
};
// clang-format on

const RuleTable run_rules = {rows, G_N_ELEMENTS(rows), "Found only by `run`",
                             "These depend on values, so they need inputs."};
