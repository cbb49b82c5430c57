#include "traces/record/seen.h"

#include "sim/steer/confirm.h"

static Place bare_place(const Place *place) {
    return (Place){place->address, place->line, g_strdup(place->text)};
}

void seen_add(Report *seen, const Report *found) {
    for (size_t i = 0; i < found->findings.count; i++) {
        const Finding *finding = &found->findings.items[i];
        *ARRAY_PUSH(&seen->findings) = (Finding){
            .kind = finding->kind,
            .severity = finding->severity,
            .rule = finding->rule,
            .file = finding->file,
            .function = finding->function,
            .mcpu = finding->mcpu,
            .producer = bare_place(&finding->producer),
            .consumer = bare_place(&finding->consumer),
            .required = finding->required,
            .elapsed = finding->elapsed,
            .message = g_strdup(finding->message),
            .first = finding->first,
        };
    }
}

FindingList seen_among(Report *seen, const Report *report) {
    report_settle(seen);
    FindingList kept = {0};
    for (size_t i = 0; i < report->findings.count; i++) {
        if (report->findings.items[i].kind == KIND_NEEDLESS) /* it is about the code, and so of every workgroup */
            *ARRAY_PUSH(&kept) = report->findings.items[i];
        for (size_t k = 0; k < seen->findings.count; k++)
            if (findings_coincide(&report->findings.items[i], &seen->findings.items[k])) {
                Finding *copy = ARRAY_PUSH(&kept);
                *copy = report->findings.items[i];
                copy->first = seen->findings.items[k].first;
                copy->message = seen->findings.items[k].message;
                break;
            }
    }
    return kept;
}
