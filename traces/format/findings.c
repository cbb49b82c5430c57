#include "base/intern.h"
#include "traces/format/codes.h"
#include "traces/format/description.h"

static GVariant *place_store(const Place *place) {
    return g_variant_new("(bt^ay)", place->text != NULL, place->address, place->note ?: "");
}

GVariant *findings_store(const Finding *findings, size_t count) {
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(FINDINGS_TYPE));
    for (size_t i = 0; i < count; i++) {
        const Finding *finding = &findings[i];
        const Occurrence *first = &finding->first;
        g_variant_builder_add(
            &list, "(yyy^ay^ay^ay^ay**(bii)(tt(uuu)ut)(bt)(bu))", code_of(&finding_kind_codes, finding->kind),
            code_of(&severity_codes, finding->severity), code_of(&doubt_codes, finding->doubt), finding->rule,
            finding->message ?: "", finding->fix ?: "", finding->advice ?: "", place_store(&finding->producer),
            place_store(&finding->consumer), finding->has_distance, finding->required, finding->elapsed, first->count,
            first->cycle, first->workgroup[0], first->workgroup[1], first->workgroup[2], first->wave, first->lanes,
            first->has_address, first->address, first->has_other_wave, first->other_wave);
    }
    return g_variant_builder_end(&list);
}

void finding_load(GVariant *stored, size_t index, const Program *program, Finding *finding, bool *has_producer) {
    uint8_t kind, severity, doubt;
    const char *rule, *message, *fix, *advice, *producer_note, *consumer_note;
    gboolean produced, has_distance, has_address, has_other_wave;
    Occurrence *first = &finding->first;
    *finding = (Finding){.file = intern(program->file), .mcpu = target_name(&program->target)};
    g_autoptr(GVariant) item = g_variant_get_child_value(stored, index);
    g_variant_get(item, "(yyy^&ay^&ay^&ay^&ay(bt^&ay)(bt^&ay)(bii)(tt(uuu)ut)(bt)(bu))", &kind, &severity, &doubt,
                  &rule, &message, &fix, &advice, &produced, &finding->producer.address, &producer_note, NULL,
                  &finding->consumer.address, &consumer_note, &has_distance, &finding->required, &finding->elapsed,
                  &first->count, &first->cycle, &first->workgroup[0], &first->workgroup[1], &first->workgroup[2],
                  &first->wave, &first->lanes, &has_address, &first->address, &has_other_wave, &first->other_wave);
    finding->kind = value_of_code(&finding_kind_codes, kind);
    finding->severity = value_of_code(&severity_codes, severity);
    finding->doubt = value_of_code(&doubt_codes, doubt);
    finding->rule = intern(rule);
    finding->message = text_load(message) ?: g_strdup(rule);
    finding->fix = text_load(fix);
    finding->advice = text_load(advice);
    finding->producer.note = text_load(producer_note);
    finding->consumer.note = text_load(consumer_note);
    finding->has_distance = has_distance;
    first->has_address = has_address;
    first->has_other_wave = has_other_wave;
    *has_producer = produced;
}
