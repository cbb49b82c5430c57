/* Says where the waves of an unfinished compute unit are. */
#include "sim/engine/unit.h"
#include "sim/exec/observe.h"

/* The branch that closes the innermost loop around `op`, or NULL. */
static const Op *loop_around(const Code *code, const Op *op) {
    for (const Op *branch = op; branch < code->ops + code->insts.count; branch++)
        if (inst_info(branch->inst)->flags & OPF_BRANCH && branch->flow.target && branch->flow.target <= op)
            return branch;
    return NULL;
}

static void report_spin(const Code *code, Wave *wave, const char *reason) {
    const Op *loop = loop_around(code, wave->next);
    const Inst *head = loop && loop->flow.target != loop ? loop->flow.target->inst : NULL;
    Finding *finding = observe_finding(wave, KIND_HANG, "endless", head, (loop ?: wave->next)->inst);
    if (!finding)
        return;
    finding->message = g_strdup_printf("the wave is still %s %s", loop ? "in this loop" : "here", reason);
    finding->advice = g_strdup("if the kernel is only long, give a larger --max-cycles");
    finding->first.lanes = wave_exec(wave);
    if (head)
        finding->producer.note = g_strdup("the loop starts here");
}

static void report_halt(Wave *wave) {
    Finding *finding = observe_finding(wave, KIND_HANG, "halted", NULL, wave->next[-1].inst);
    if (finding)
        finding->message = g_strdup("the wave halts, and no debugger is there to resume it");
}

static void report_barrier(Wave *wave, const Wave *absent) {
    Finding *finding = observe_finding(wave, KIND_HANG, "barrier-incomplete", NULL, wave->next[-1].inst);
    if (!finding)
        return;
    finding->message =
        g_strdup_printf("the barrier cannot complete: wave %u has neither come nor ended", absent->index);
    finding->first.has_other_wave = true;
    finding->first.other_wave = absent->index;
}

static const Wave *first_absent(const Workgroup *group) {
    Wave *const *wave = group->waves;
    while ((*wave)->state != WAVE_RUNNING && (*wave)->state != WAVE_HALTED)
        wave++;
    return *wave;
}

void unit_report_hang(ComputeUnit *unit, uint64_t cycle, const char *reason) {
    const Job *job = unit->job;
    for (const Berth *berth = unit->berths; berth < unit->berths + job->occupancy.groups; berth++) {
        for (unsigned i = 0; berth->live_waves && i < berth->group->wave_count; i++) {
            Wave *wave = berth->group->waves[i];
            if (wave->state == WAVE_RUNNING) {
                wave->cycle = cycle;
                report_spin(job->code, wave, reason);
            } else if (wave->state == WAVE_HALTED) {
                report_halt(wave);
            } else if (wave->state == WAVE_AT_BARRIER) {
                /* A wave that came only lately is merely in step with a loop. */
                const Wave *absent = first_absent(berth->group);
                if (absent->state == WAVE_HALTED || cycle - wave->cycle > (cycle - job->start) / 2)
                    report_barrier(wave, absent);
            }
        }
        if (berth->live_waves)
            group_memory_pass_barrier(berth->group); /* which judges the races so far */
    }
}
