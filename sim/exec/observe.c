#include "sim/exec/observe.h"

#include <string.h>

#include "sim/launch/launch.h"

typedef struct Sighting {
    const char *rule; /* NULL for an approximation or a failure */
    const Inst *producer, *consumer;
    size_t finding; /* index into the report */
    int gravity;
} Sighting;

struct Observations {
    Report *report, gathered;
    GHashTable *sightings;
};

static guint sighting_hash(const void *key) {
    const Sighting *sighting = key;
    return (guint)((uintptr_t)sighting->producer * 31 + (uintptr_t)sighting->consumer) >> 3;
}

static gboolean sighting_equal(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return a->producer == b->producer && a->consumer == b->consumer && g_strcmp0(a->rule, b->rule) == 0;
}

Observations *observations_create(Report *report) {
    Observations *observations = g_new0(Observations, 1);
    observations->report = report;
    observations->sightings = g_hash_table_new_full(sighting_hash, sighting_equal, g_free, NULL);
    return observations;
}

void observations_destroy(Observations *observations) {
    if (!observations)
        return;
    /* Only now are the findings complete, so only now can ignore comments be applied to them. */
    Report *gathered = &observations->gathered;
    for (size_t i = 0; i < gathered->findings.count; i++)
        report_add(observations->report, &gathered->findings.items[i]);
    gathered->findings.count = 0;
    report_absorb(observations->report, gathered);
    report_clear(gathered);
    g_hash_table_destroy(observations->sightings);
    g_free(observations);
}

/* The earlier sighting of the same thing, or NULL after noting this one. */
static Sighting *seen_before(Observations *observations, Sighting sighting) {
    Sighting *earlier = g_hash_table_lookup(observations->sightings, &sighting);
    if (!earlier)
        g_hash_table_add(observations->sightings, g_memdup2(&sighting, sizeof sighting));
    return earlier;
}

static const Program *program_of(const Wave *wave) {
    return wave->group->dispatch->program;
}

Finding *observe_finding(Wave *wave, FindingKind kind, const char *rule, const Inst *producer, const Inst *consumer) {
    return observe_graded_finding(wave, kind, rule, producer, consumer, 0);
}

Finding *observe_graded_finding(Wave *wave, FindingKind kind, const char *rule, const Inst *producer,
                                const Inst *consumer, int gravity) {
    Report *report = &wave->observations->gathered;
    const Sighting sighting = {rule, producer, consumer, report->findings.count, gravity};
    Sighting *earlier = seen_before(wave->observations, sighting);
    if (earlier && gravity <= earlier->gravity) {
        report->findings.items[earlier->finding].first.count++;
        return NULL;
    }
    if (earlier)
        *earlier = sighting;
    Finding *finding = ARRAY_PUSH(&report->findings);
    *finding = finding_between(program_of(wave), kind, rule, producer, consumer);
    finding->first = (Occurrence){.count = 1, .cycle = wave->cycle, .wave = wave->index};
    memcpy(finding->first.workgroup, wave->group->id, sizeof wave->group->id);
    return finding;
}

void observe_approximation(Wave *wave, const Inst *inst, const char *reason) {
    if (!seen_before(wave->observations, (Sighting){.consumer = inst}))
        *ARRAY_PUSH(&wave->observations->gathered.approximations) =
            (Approximation){place_of(program_of(wave), inst), reason};
}

Export *observe_export(Wave *wave, const Inst *inst) {
    Export *export = ARRAY_PUSH(&wave->observations->gathered.exports);
    *export = (Export){.place = place_of(program_of(wave), inst), .wave = wave->index};
    memcpy(export->workgroup, wave->group->id, sizeof wave->group->id);
    return export;
}

void observe_amended_export(Wave *wave, const Observations *again) {
    if (again->gathered.exports.count == 0)
        return;
    const Export *amended = &again->gathered.exports.items[again->gathered.exports.count - 1];
    for (size_t i = wave->observations->gathered.exports.count; i-- > 0;) {
        Export *export = &wave->observations->gathered.exports.items[i];
        if (export->place.address == amended->place.address && export->wave == amended->wave &&
            memcmp(export->workgroup, amended->workgroup, sizeof export->workgroup) == 0) {
            memcpy(export->values, amended->values, sizeof export->values);
            export->lanes = amended->lanes;
            return;
        }
    }
}

void observations_forget_exports(Observations *observations) {
    Report *gathered = &observations->gathered;
    while (gathered->exports.count)
        place_clear(&gathered->exports.items[--gathered->exports.count].place);
}

void observe_failure(Wave *wave, const Inst *inst, const char *format, ...) {
    wave_end(wave);
    if (seen_before(wave->observations, (Sighting){.producer = inst}))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const Program *program = program_of(wave);
    const Function *function = program_function_at(program, inst->address);
    const uint32_t line = program_line(program, inst->address);
    g_autofree char *text = program_inst_text(program, inst);
    g_autofree char *where =
        line ? g_strdup_printf("line %u", line) : g_strdup_printf("address 0x%" G_GINT64_MODIFIER "x", inst->address);
    report_skip(&wave->observations->gathered, program, function, "%s: `%s` %s", where, text, cause);
}

void observe_unset(Wave *wave, const Inst *inst, LaneMask lanes, const char *use) {
    Finding *finding = observe_finding(wave, KIND_UNINITIALIZED, "uninitialized", NULL, inst);
    if (!finding)
        return;
    finding->first.lanes = lanes;
    finding->message = g_strdup_printf("a value that nobody wrote reaches %s", use);
    finding->advice = g_strdup("write the register, LDS or scratch that the value comes from before reading it");
}

void observe_unset_exec(Wave *wave, const Inst *inst, const char *use) {
    observe_unset(wave, inst, wave_exec_unset(wave), use);
    wave->scalar_unset[REG_EXEC] = wave->scalar_unset[REG_EXEC + 1] = 0;
}
