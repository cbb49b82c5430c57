#include "cli/formats/json_layout.h"

/* Each table is about the struct that OWNER names. */
#define MEMBER(name)                                                                                                   \
    { offsetof(OWNER, name), sizeof(((OWNER *)0)->name) }
#define ALWAYS(name) .member = MEMBER(name)
#define REQUIRED(name) .member = MEMBER(name), .required = true
#define WHEN(condition_name, name) .member = MEMBER(name), .condition = MEMBER(condition_name)
#define IF_SET(name) WHEN(name, name)
#define EACH(Type, item_type, fields)                                                                                  \
    .inner = &(const Field) {                                                                                          \
        "", item_type, {0, sizeof(Type)}, .inner = (fields)                                                            \
    }
#define EACH_WORD EACH(uint32_t, FIELD_NUMBER, NULL)

#define OWNER Place
static const Field place_fields[] = {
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
static const Field finding_fields[] = {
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
static const Field buffer_fields[] = {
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
static const Field skipped_fields[] = {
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
static const Field approximation_fields[] = {
    {"instruction", FIELD_OBJECT, REQUIRED(place), .inner = place_fields},
    {"reason", FIELD_NAME, REQUIRED(reason)},
    {0},
};
#undef OWNER

#define OWNER Export
static const Field channel_field = {"", FIELD_TUPLE, {0, sizeof(((Export *)0)->values[0])}, EACH_WORD};
static const Field export_fields[] = {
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
static const Field result_fields[] = {
    {"file", FIELD_NAME, REQUIRED(file)},   {"function", FIELD_NAME, ALWAYS(function)},
    {"mcpu", FIELD_NAME, ALWAYS(mcpu)},     {"verdict", FIELD_CHOICE, REQUIRED(verdict), .choices = verdict_names},
    {"reason", FIELD_TEXT, ALWAYS(reason)}, {0},
};
#undef OWNER

#define OWNER Report
static const Field stats_fields[] = {
    {"functions", FIELD_NUMBER, ALWAYS(functions)},
    {"instructions", FIELD_NUMBER, ALWAYS(instructions)},
    {"cycles", FIELD_NUMBER, ALWAYS(cycles)},
    {"silenced", FIELD_NUMBER, ALWAYS(silenced)},
    {0},
};
#undef OWNER

#define OWNER Shard
static const Field shard_fields[] = {
    {"number", FIELD_NUMBER, REQUIRED(number)},
    {"count", FIELD_NUMBER, REQUIRED(count)},
    {"work", FIELD_NAME, REQUIRED(work)},
    {"function", FIELD_NAME, IF_SET(function)},
    {0},
};
#undef OWNER

#define OWNER Document
const Field document_fields[] = {
    {"version", FIELD_NUMBER, REQUIRED(version)},
    {"shard", FIELD_OBJECT, WHEN(shard.count, shard), .inner = shard_fields},
    {"findings", FIELD_LIST, REQUIRED(report.findings), EACH(Finding, FIELD_OBJECT, finding_fields)},
    {"silenced_findings", FIELD_LIST, WHEN(shard.count, report.silenced_findings),
     EACH(Finding, FIELD_OBJECT, finding_fields)},
    {"results", FIELD_LIST, ALWAYS(report.results), EACH(CrossResult, FIELD_OBJECT, result_fields)},
    {"buffers", FIELD_LIST, ALWAYS(report.buffers), EACH(BufferResult, FIELD_OBJECT, buffer_fields)},
    {"exports", FIELD_LIST, ALWAYS(report.exports), EACH(Export, FIELD_OBJECT, export_fields)},
    {"skipped", FIELD_LIST, ALWAYS(report.skipped), EACH(Skipped, FIELD_OBJECT, skipped_fields)},
    {"approximations", FIELD_LIST, ALWAYS(report.approximations),
     EACH(Approximation, FIELD_OBJECT, approximation_fields)},
    {"interrupted", FIELD_BOOL, IF_SET(report.interrupted)},
    {"stats", FIELD_OBJECT, ALWAYS(report), .inner = stats_fields},
    {0},
};
#undef OWNER
