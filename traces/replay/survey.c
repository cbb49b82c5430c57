#include "traces/replay/survey.h"

#include "traces/replay/nan.h"
#include "traces/replay/player.h"

struct Survey {
    Replay *replay;
    const TraceJob *guarded_job;
    bool *saw_nan;  /* for each stretch */
    bool *sees_nan; /* the present stretch's */
    bool is_wary;   /* some result has had a NaN, so sources may have one too */
};

/* Stands behind an operation that can make a NaN. A Tap would slow every other operation too. */
typedef struct Sentry {
    Op proper; /* first, so that Op.guarded leads to the rest */
    Survey *survey;
    NanCheck check;
} Sentry;

static void run_guarded(Wave *wave, const Op *op) {
    const Sentry *sentry = (const Sentry *)op->guarded;
    Survey *survey = sentry->survey;
    const LaneMask lanes = *survey->sees_nan ? 0
                           : survey->is_wary ? lanes_free_of_nan(&sentry->check, wave)
                                             : wave_exec(wave);
    sentry->proper.run(wave, &sentry->proper);
    wave->next = op + 1; /* a guard of the operation's own would go on from the copy */
    if (lanes && lanes & lanes_with_nan_result(&sentry->check, wave))
        *survey->sees_nan = survey->is_wary = true;
}

static void post_sentries(Survey *survey, const Scene *scene) {
    Code *code = scene->code;
    for (Op *op = code->ops; op < code->ops + code->insts.count; op++) {
        if (!inst_can_make_nan(op->inst))
            continue;
        Sentry *sentry = op_allocate(&code->context, sizeof *sentry);
        *sentry = (Sentry){*op, survey};
        nan_check_init(&sentry->check, scene, op->inst);
        op->run = run_guarded;
        op->guarded = &sentry->proper;
    }
    survey->guarded_job = scene->job;
}

/* Those of earlier jobs have gone with their code. */
static void withdraw_sentries(const Scene *scene) {
    for (Op *op = scene->code->ops; op < scene->code->ops + scene->code->insts.count; op++)
        if (op->run == run_guarded)
            *op = *op->guarded;
}

Survey *survey_create(Replay *replay) {
    Survey *survey = g_new(Survey, 1);
    *survey = (Survey){replay, .saw_nan = g_new0(bool, replay->trace->store->stretches.count)};
    return survey;
}

void survey_destroy(Survey *survey) {
    if (!survey)
        return;
    g_free(survey->saw_nan);
    g_free(survey);
}

static bool *verdict_on(const Survey *survey, const Stretch *stretch) {
    return &survey->saw_nan[stretch - survey->replay->trace->store->stretches.items];
}

uint64_t survey_advance(Survey *survey) {
    Replay *replay = survey->replay;
    const Stretch *stretch = trace_stretch_at(replay->trace, replay->position);
    if (survey->guarded_job != replay->scene.job)
        post_sentries(survey, &replay->scene);
    survey->sees_nan = verdict_on(survey, stretch);
    replay_seek(replay, stretch->position + stretch->issue_count);
    if (replay->position == replay->trace->issue_count)
        withdraw_sentries(&replay->scene);
    return stretch->issue_count;
}

bool survey_saw_nan(const Survey *survey, const Stretch *stretch) {
    return *verdict_on(survey, stretch);
}
