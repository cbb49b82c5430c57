#include "cli/formats/json_layout.h"

#include "sim/report/profile.h"

/* Each table is about the struct that OWNER names. */
#define MEMBER(name)                                                                                                   \
    { offsetof(OWNER, name), sizeof(((OWNER *)0)->name) }
#define ALWAYS(name) .member = MEMBER(name)
#define REQUIRED(name) .member = MEMBER(name), .required = true
#define WHEN(condition_name, name) .member = MEMBER(name), .condition = MEMBER(condition_name)
#define IF_SET(name) WHEN(name, name)
#define EACH(Type, item_type, fields)                                                                                  \
    .inner = &(const JsonField) {                                                                                      \
        "", item_type, {0, sizeof(Type)}, .inner = (fields)                                                            \
    }
#define EACH_WORD EACH(uint32_t, FIELD_NUMBER, NULL)

#define OWNER Place
static const JsonField place_fields[] = {
    {"line", FIELD_NUMBER, IF_SET(line)},
    {"address", FIELD_NUMBER, ALWAYS(address)},
    {"text", FIELD_TEXT, IF_SET(text)},
    {"written", FIELD_TEXT, IF_SET(written)},
    {"source", FIELD_TEXT, IF_SET(source)},
    {"note", FIELD_TEXT, IF_SET(note)},
    {"inline_assembly", FIELD_BOOL, IF_SET(inline_assembly)},
    {0},
};
#undef OWNER

#define OWNER Finding
static const JsonField finding_fields[] = {
    {"kind", FIELD_CHOICE, REQUIRED(kind), .choices = kind_names},
    {"rule", FIELD_NAME, REQUIRED(rule)},
    {"severity", FIELD_CHOICE, REQUIRED(severity), .choices = severity_names},
    {"doubt", FIELD_CHOICE, IF_SET(doubt), .choices = doubt_names},
    {"file", FIELD_NAME, REQUIRED(file)},
    {"function", FIELD_NAME, ALWAYS(function)},
    {"mcpu", FIELD_NAME, ALWAYS(mcpu)},
    {"message", FIELD_TEXT, IF_SET(message)},
    {"producer", FIELD_OBJECT, WHEN(producer.text, producer), .inner = place_fields},
    {"consumer", FIELD_OBJECT, REQUIRED(consumer), .inner = place_fields},
    {"path", FIELD_LIST, WHEN(path.count, path), EACH(Place, FIELD_OBJECT, place_fields)},
    {"required", FIELD_INT, WHEN(has_distance, required)},
    {"elapsed", FIELD_INT, WHEN(has_distance, elapsed)},
    {"fix", FIELD_TEXT, IF_SET(fix)},
    {"advice", FIELD_TEXT, IF_SET(advice)},
    {"cycles_lost", FIELD_NUMBER, IF_SET(cycles_lost)},
    {"cycle", FIELD_NUMBER, WHEN(first.count, first.cycle)},
    {"workgroup", FIELD_TUPLE, WHEN(first.count, first.workgroup), EACH_WORD},
    {"wave", FIELD_NUMBER, WHEN(first.count, first.wave)},
    {"other_wave", FIELD_NUMBER, WHEN(first.has_other_wave, first.other_wave)},
    {"lanes", FIELD_MASK, IF_SET(first.lanes)},
    {"memory_address", FIELD_NUMBER, WHEN(first.has_address, first.address)},
    {"count", FIELD_NUMBER, IF_SET(first.count)},
    {0},
};
#undef OWNER

#define OWNER BufferResult
static const JsonField buffer_fields[] = {
    {"name", FIELD_TEXT, REQUIRED(name)},
    {"ok", FIELD_BOOL, REQUIRED(ok)},
    {"wrong", FIELD_NUMBER, IF_SET(wrong_count)},
    {"first_wrong", FIELD_NUMBER, WHEN(wrong_count, first_wrong)},
    {"got", FIELD_TEXT, IF_SET(got)},
    {"wanted", FIELD_TEXT, IF_SET(wanted)},
    {0},
};
#undef OWNER

#define OWNER Skipped
static const JsonField skipped_fields[] = {
    {"file", FIELD_NAME, REQUIRED(file)},
    {"function", FIELD_NAME, IF_SET(function)},
    {"mcpu", FIELD_NAME, IF_SET(mcpu)},
    {"reason", FIELD_TEXT, REQUIRED(reason)},
    {"unsupported_target", FIELD_BOOL, IF_SET(unsupported_target)},
    {"unreadable", FIELD_BOOL, IF_SET(unreadable)},
    {0},
};
#undef OWNER

#define OWNER Approximation
static const JsonField approximation_fields[] = {
    {"instruction", FIELD_OBJECT, REQUIRED(place), .inner = place_fields},
    {"reason", FIELD_NAME, REQUIRED(reason)},
    {0},
};
#undef OWNER

#define OWNER Export
static const JsonField channel_field = {"", FIELD_TUPLE, {0, sizeof(((Export *)0)->values[0])}, EACH_WORD};
static const JsonField export_fields[] = {
    {"instruction", FIELD_OBJECT, REQUIRED(place), .inner = place_fields},
    {"workgroup", FIELD_TUPLE, ALWAYS(workgroup), EACH_WORD},
    {"wave", FIELD_NUMBER, ALWAYS(wave)},
    {"target", FIELD_NUMBER, ALWAYS(target)},
    {"enable", FIELD_NUMBER, ALWAYS(enable)},
    {"done", FIELD_BOOL, ALWAYS(done)},
    {"valid_mask", FIELD_BOOL, ALWAYS(valid_mask)},
    {"compressed", FIELD_BOOL, ALWAYS(compressed)},
    {"lanes", FIELD_MASK, ALWAYS(lanes)},
    {"values", FIELD_TUPLE, ALWAYS(values), .inner = &channel_field},
    {0},
};
#undef OWNER

#define OWNER CrossResult
static const JsonField result_fields[] = {
    {"file", FIELD_NAME, REQUIRED(file)},   {"function", FIELD_NAME, ALWAYS(function)},
    {"mcpu", FIELD_NAME, ALWAYS(mcpu)},     {"verdict", FIELD_CHOICE, REQUIRED(verdict), .choices = verdict_names},
    {"reason", FIELD_TEXT, ALWAYS(reason)}, {0},
};
#undef OWNER

#define OWNER StallShare
static const JsonField stall_fields[] = {
    {"cause", FIELD_NAME, ALWAYS(cause)},
    {"cycles", FIELD_NUMBER, ALWAYS(cycles)},
    {"awaited", FIELD_OBJECT, WHEN(awaited.text, awaited), .inner = place_fields},
    {0},
};
#undef OWNER

#define OWNER ProfileRow
static const JsonField row_fields[] = {
    {"instruction", FIELD_OBJECT, REQUIRED(place), .inner = place_fields},
    {"label", FIELD_TEXT, IF_SET(label)},
    {"issues", FIELD_NUMBER, ALWAYS(issues)},
    {"issue_cycles", FIELD_NUMBER, ALWAYS(issue_cycles)},
    {"stall_cycles", FIELD_NUMBER, ALWAYS(stall_cycles)},
    {"stalls", FIELD_LIST, ALWAYS(stalls), EACH(StallShare, FIELD_OBJECT, stall_fields)},
    {"lines", FIELD_NUMBER, IF_SET(traffic.lines)},
    {"l1_hits", FIELD_NUMBER, IF_SET(traffic.l1_hits)},
    {"l2_requests", FIELD_NUMBER, IF_SET(traffic.l2_requests)},
    {"l2_hits", FIELD_NUMBER, IF_SET(traffic.l2_hits)},
    {"bank_cycles", FIELD_NUMBER, IF_SET(traffic.bank_cycles)},
    {"conflict_cycles", FIELD_NUMBER, IF_SET(traffic.conflict_cycles)},
    {0},
};
#undef OWNER

#define OWNER Utilisation
static const JsonField unit_fields[] = {
    {"unit", FIELD_NAME, ALWAYS(unit)},
    {"busy_cycles", FIELD_NUMBER, ALWAYS(busy_cycles)},
    {"available_cycles", FIELD_NUMBER, ALWAYS(available_cycles)},
    {0},
};
#undef OWNER

#define OWNER CacheUse
static const JsonField cache_fields[] = {
    {"cache", FIELD_NAME, ALWAYS(cache)},
    {"requests", FIELD_NUMBER, ALWAYS(requests)},
    {"hits", FIELD_NUMBER, ALWAYS(hits)},
    {0},
};
#undef OWNER

#define OWNER RunProfile
static const JsonField profile_fields[] = {
    {"function", FIELD_NAME, REQUIRED(function)},
    {"machine", FIELD_NAME, REQUIRED(machine)},
    {"cycles", FIELD_NUMBER, ALWAYS(cycles)},
    {"nanoseconds", FIELD_NUMBER, ALWAYS(nanoseconds)},
    {"compute_units", FIELD_NUMBER, ALWAYS(compute_units)},
    {"waves", FIELD_NUMBER, ALWAYS(waves)},
    {"groups_per_unit", FIELD_NUMBER, ALWAYS(groups_per_unit)},
    {"waves_per_unit", FIELD_NUMBER, ALWAYS(waves_per_unit)},
    {"wave_slots", FIELD_NUMBER, ALWAYS(wave_slots)},
    {"limiter", FIELD_NAME, ALWAYS(limiter)},
    {"sgprs", FIELD_NUMBER, ALWAYS(sgprs)},
    {"vgprs", FIELD_NUMBER, ALWAYS(vgprs)},
    {"agprs", FIELD_NUMBER, ALWAYS(agprs)},
    {"lds_bytes", FIELD_NUMBER, ALWAYS(lds_bytes)},
    {"wave_cycles", FIELD_NUMBER, ALWAYS(wave_cycles)},
    {"issue_cycles", FIELD_NUMBER, ALWAYS(issue_cycles)},
    {"nop_cycles", FIELD_NUMBER, ALWAYS(nop_cycles)},
    {"bank_cycles", FIELD_NUMBER, ALWAYS(bank_cycles)},
    {"conflict_cycles", FIELD_NUMBER, ALWAYS(conflict_cycles)},
    {"stalls", FIELD_LIST, ALWAYS(stalls), EACH(StallShare, FIELD_OBJECT, stall_fields)},
    {"units", FIELD_TUPLE, ALWAYS(units), EACH(Utilisation, FIELD_OBJECT, unit_fields)},
    {"caches", FIELD_TUPLE, ALWAYS(caches), EACH(CacheUse, FIELD_OBJECT, cache_fields)},
    {"listing", FIELD_LIST, ALWAYS(rows), EACH(ProfileRow, FIELD_OBJECT, row_fields)},
    {0},
};
#undef OWNER

#define OWNER Reproducer
static const JsonField reproducer_fields[] = {
    {"group", FIELD_NAME, REQUIRED(group)},
    {"file", FIELD_NAME, REQUIRED(file)},
    {"count", FIELD_NUMBER, REQUIRED(count)},
    {"number", FIELD_NUMBER, REQUIRED(number)},
    {"lines", FIELD_NUMBER, REQUIRED(lines)},
    {"bytes", FIELD_NUMBER, REQUIRED(bytes)},
    {0},
};
#undef OWNER

#define OWNER Report
static const JsonField stats_fields[] = {
    {"functions", FIELD_NUMBER, ALWAYS(functions)},
    {"instructions", FIELD_NUMBER, ALWAYS(instructions)},
    {"cycles", FIELD_NUMBER, ALWAYS(cycles)},
    {"silenced", FIELD_NUMBER, ALWAYS(silenced)},
    {0},
};
#undef OWNER

#define OWNER Shard
static const JsonField shard_fields[] = {
    {"number", FIELD_NUMBER, REQUIRED(number)},
    {"count", FIELD_NUMBER, REQUIRED(count)},
    {"work", FIELD_NAME, REQUIRED(work)},
    {"function", FIELD_NAME, IF_SET(function)},
    {0},
};
#undef OWNER

#define OWNER Document
const JsonField document_fields[] = {
    {"version", FIELD_NUMBER, REQUIRED(version)},
    {"shard", FIELD_OBJECT, WHEN(shard.count, shard), .inner = shard_fields},
    {"findings", FIELD_LIST, REQUIRED(report.findings), EACH(Finding, FIELD_OBJECT, finding_fields)},
    {"silenced_findings", FIELD_LIST, WHEN(shard.count, report.silenced_findings),
     EACH(Finding, FIELD_OBJECT, finding_fields)},
    {"results", FIELD_LIST, ALWAYS(report.results), EACH(CrossResult, FIELD_OBJECT, result_fields)},
    {"reproducers", FIELD_LIST, WHEN(report.reproducers.count, report.reproducers),
     EACH(Reproducer, FIELD_OBJECT, reproducer_fields)},
    {"buffers", FIELD_LIST, ALWAYS(report.buffers), EACH(BufferResult, FIELD_OBJECT, buffer_fields)},
    {"exports", FIELD_LIST, ALWAYS(report.exports), EACH(Export, FIELD_OBJECT, export_fields)},
    {"skipped", FIELD_LIST, ALWAYS(report.skipped), EACH(Skipped, FIELD_OBJECT, skipped_fields)},
    {"approximations", FIELD_LIST, ALWAYS(report.approximations),
     EACH(Approximation, FIELD_OBJECT, approximation_fields)},
    {"profile", FIELD_LIST, WHEN(report.profiles.count, report.profiles),
     EACH(RunProfile, FIELD_OBJECT, profile_fields)},
    {"interrupted", FIELD_BOOL, IF_SET(report.interrupted)},
    {"stats", FIELD_OBJECT, ALWAYS(report), .inner = stats_fields},
    {0},
};
#undef OWNER
