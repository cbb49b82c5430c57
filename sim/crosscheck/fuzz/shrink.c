/* Each miss goes round its edits, taking the first that keeps its symptom. All advance together, one run of llc a step.
 * While few are left, each tries several edits ahead, which changes only how soon it gets there. */
#include "sim/crosscheck/fuzz/shrink.h"

#include <string.h>

#include "base/interrupt.h"

enum { TRIALS_PER_RUN = 200 };

typedef struct Progression {
    Miss *miss;
    unsigned next_edit;
    unsigned edits_left; /* before it has been all the way round with no success */
} Progression;

typedef struct Attempt {
    Progression *progression;
    unsigned edit;
} Attempt;

typedef struct TrialRound {
    ARRAY(Trial) trials;
    ARRAY(Attempt) attempts; /* one for each trial */
} TrialRound;

static void propose(TrialRound *step, Progression *progression, size_t most) {
    const Sample *sample = &progression->miss->sample;
    for (Trial trial = {0}; most && progression->edits_left; progression->edits_left--) {
        const unsigned edit = progression->next_edit++ % sample_edit_count(sample);
        if (!sample_edit(sample, edit, &trial.sample))
            continue;
        *ARRAY_PUSH(&step->trials) = trial;
        *ARRAY_PUSH(&step->attempts) = (Attempt){progression, edit};
        most--;
    }
}

static void accept_successes(const TrialRound *step) {
    const Progression *settled = NULL;
    for (size_t i = 0; i < step->trials.count; i++) {
        const Attempt attempt = step->attempts.items[i];
        Miss *miss = attempt.progression->miss;
        if (attempt.progression == settled || !trial_shows(&step->trials.items[i], miss->symptom))
            continue;
        miss->sample = step->trials.items[i].sample;
        *attempt.progression = (Progression){miss, attempt.edit, sample_edit_count(&miss->sample)};
        settled = attempt.progression;
    }
}

void misses_shrink(Miss *misses, size_t count, const RunLine *line, const JudgeOptions *options) {
    g_autofree Progression *progressions = g_new(Progression, count);
    for (size_t i = 0; i < count; i++) {
        const bool too_slow = strcmp(misses[i].symptom.rule, HANG_RULE) == 0;
        progressions[i] = (Progression){&misses[i], .edits_left = too_slow ? 0 : sample_edit_count(&misses[i].sample)};
    }
    TrialRound step = {0};
    for (size_t active = count; active;) {
        step.trials.count = step.attempts.count = 0;
        for (size_t i = 0; i < count; i++)
            propose(&step, &progressions[i], MAX(TRIALS_PER_RUN / active, 1));
        trials_run(step.trials.items, step.trials.count, line, options);
        if (interrupt_requested())
            break;
        accept_successes(&step);
        active = 0;
        for (size_t i = 0; i < count; i++)
            active += progressions[i].edits_left > 0;
    }
    ARRAY_FREE(&step.trials);
    ARRAY_FREE(&step.attempts);
}
