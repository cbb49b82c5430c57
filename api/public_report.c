#include "api/public_report.h"

/* The public lists borrow their strings from `report`. */
struct GcnsimReport {
    Report report;
    ARRAY(GcnsimFinding) findings;
    ARRAY(GcnsimSkipped) skipped;
    ARRAY(GcnsimBuffer) buffers;
};

static GcnsimPlace public_place(const Place *place) {
    return (GcnsimPlace){place->text, place->address, place->line};
}

static GcnsimFinding public_finding(const Finding *finding) {
    return (GcnsimFinding){
        .kind = kind_names[finding->kind],
        .rule = finding->rule,
        .severity = severity_names[finding->severity],
        .message = finding->message,
        .file = finding->file,
        .function = finding->function,
        .mcpu = finding->mcpu,
        .producer = public_place(&finding->producer),
        .consumer = public_place(&finding->consumer),
        .required = finding->required,
        .elapsed = finding->elapsed,
        .fix = finding->fix,
        .cycle = finding->first.cycle,
        .count = finding->first.count,
        .cycles_lost = finding->cycles_lost,
    };
}

GcnsimReport *public_report_new(Report *report) {
    report_settle(report);
    GcnsimReport *result = g_new0(GcnsimReport, 1);
    for (size_t i = 0; i < report->findings.count; i++)
        *ARRAY_PUSH(&result->findings) = public_finding(&report->findings.items[i]);
    for (size_t i = 0; i < report->skipped.count; i++) {
        const Skipped *skipped = &report->skipped.items[i];
        *ARRAY_PUSH(&result->skipped) = (GcnsimSkipped){skipped->function, skipped->mcpu, skipped->reason};
    }
    for (size_t i = 0; i < report->buffers.count; i++)
        *ARRAY_PUSH(&result->buffers) = (GcnsimBuffer){report->buffers.items[i].name, report->buffers.items[i].ok};
    report_absorb(&result->report, report);
    return result;
}

void gcnsim_report_free(GcnsimReport *report) {
    if (!report)
        return;
    report_clear(&report->report);
    ARRAY_FREE(&report->findings);
    ARRAY_FREE(&report->skipped);
    ARRAY_FREE(&report->buffers);
    g_free(report);
}

GcnsimStatus gcnsim_status(const GcnsimReport *report, bool strict) {
    if (report_is_partial(&report->report) || report_is_vacuous(&report->report))
        return GCNSIM_INCOMPLETE;
    return report_fails(&report->report, strict) ? GCNSIM_FAILED : GCNSIM_CLEAN;
}

const GcnsimFinding *gcnsim_finding(const GcnsimReport *report, size_t index) {
    return index < report->findings.count ? &report->findings.items[index] : NULL;
}

const GcnsimSkipped *gcnsim_skipped(const GcnsimReport *report, size_t index) {
    return index < report->skipped.count ? &report->skipped.items[index] : NULL;
}

const GcnsimBuffer *gcnsim_buffer(const GcnsimReport *report, size_t index) {
    return index < report->buffers.count ? &report->buffers.items[index] : NULL;
}

uint64_t gcnsim_instructions(const GcnsimReport *report) {
    return report->report.instructions;
}

uint64_t gcnsim_cycles(const GcnsimReport *report) {
    return report->report.cycles;
}
