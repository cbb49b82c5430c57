#include "cli/formats/wording.h"

#include <inttypes.h>
#include <string.h>

const char *const kind_meanings[KIND_COUNT] = {
    [KIND_WAIT_STATE] = "Too few wait states pass between two instructions.",
    [KIND_WAITCNT] = "A register or LDS byte is used before an s_waitcnt guarantees the memory operation on it.",
    [KIND_LDS_RACE] = "Two waves touch the same LDS byte, one writing, with no wait and barrier between.",
    [KIND_OUT_OF_BOUNDS] = "An access lies outside the memory or registers that the kernel has.",
    [KIND_KILL] = "A killed lane comes back, a final export is missing, or a control-flow pseudo is left.",
    [KIND_HANG] = "The kernel does not finish.",
    [KIND_UNINITIALIZED] = "A value that nobody wrote reaches a buffer, an export, an address or a branch.",
    [KIND_NEEDLESS] = "A nop or wait could be shorter or absent.",
};

const char *const doubt_labels[] = {
    [DOUBT_NONE] = NULL,
    [DOUBT_CONTESTED] = "contested rule",
    [DOUBT_XNACK] = "only with XNACK on",
    [DOUBT_ADDRESSES] = "depends on addresses",
    [DOUBT_INLINE_ASSEMBLY] = "unread inline assembly",
};

static const char *const doubt_reasons[] = {
    [DOUBT_CONTESTED] = "the sources contest this rule; `gcnsim rules` gives them",
    [DOUBT_XNACK] = "it matters only with XNACK on, which the target leaves open; say :xnack+ or :xnack- in --mcpu",
    [DOUBT_ADDRESSES] =
        "it depends on addresses, indices or modes that only `gcnsim run` knows, or on the kind of an image",
    [DOUBT_INLINE_ASSEMBLY] = "MIR does not say which instructions the inline assembly holds",
};

void append_function(GString *text, const char *function, const char *mcpu) {
    g_autofree char *name = function && *function ? name_demangle(function) : NULL;
    if (name && mcpu)
        g_string_append_printf(text, "%s (%s)", name, mcpu);
    else if (name || mcpu)
        g_string_append(text, name ?: mcpu);
}

/* An instruction that breaks a rule by itself is its own producer, and is shown once. */
static bool shows_producer(const Finding *finding) {
    const Place *producer = &finding->producer;
    return producer->text && (producer->address != finding->consumer.address || producer->note || finding->path.count);
}

size_t finding_step_count(const Finding *finding) {
    return shows_producer(finding) + finding->path.count + 1;
}

const Place *finding_step(const Finding *finding, size_t index) {
    if (shows_producer(finding) && index-- == 0)
        return &finding->producer;
    return index < finding->path.count ? &finding->path.items[index] : &finding->consumer;
}

static void remark_on_origin(GString *text, const Finding *finding) {
    g_string_append(text, "in ");
    append_function(text, finding->function, finding->mcpu);
    const char *source = finding->consumer.source, *first_source = finding->producer.source;
    if (source)
        g_string_append_printf(text, ", from %s", source);
    if (first_source && g_strcmp0(first_source, source) != 0)
        g_string_append_printf(text, "; the first instruction is from %s", first_source);
}

static void remark_on_inline_assembly(GString *text, const Finding *finding) {
    const bool first = finding->producer.inline_assembly, last = finding->consumer.inline_assembly;
    if (!first && !last)
        return;
    if (first && last)
        g_string_append(text, "both instructions are");
    else {
        append_position(text, first ? &finding->producer : &finding->consumer);
        g_string_append(text, " is");
    }
    g_string_append(text, " in inline assembly, which the compiler does not look into");
}

static void remark_on_doubt(GString *text, const Finding *finding) {
    if (finding->severity == SEVERITY_WARNING && finding->doubt != DOUBT_NONE)
        g_string_append_printf(text, "only a warning: %s", doubt_reasons[finding->doubt]);
}

static void remark_on_fix(GString *text, const Finding *finding) {
    if (!finding->fix || !*finding->fix)
        return;
    append_fix(g_string_append(text, "fix: "), finding);
    g_string_append(text, finding->kind == KIND_NEEDLESS ? " at " : " before ");
    append_position(text, &finding->consumer);
}

static void remark_on_advice(GString *text, const Finding *finding) {
    if (finding->advice)
        g_string_append_printf(text, "%s: %s", finding->fix ? "note" : "fix", finding->advice);
}

static void remark_on_occurrence(GString *text, const Finding *finding) {
    const Occurrence *first = &finding->first;
    if (!first->count)
        return;
    g_string_append_printf(text, "%sat cycle %" PRIu64 ", ", first->count > 1 ? "first " : "", first->cycle);
    append_wave(text, first->workgroup, first->wave);
    if (first->has_other_wave)
        g_string_append_printf(text, " against wave %u", first->other_wave);
    if (first->lanes)
        append_lanes(g_string_append(text, ", "), first->lanes);
    if (first->has_address)
        g_string_append_printf(text, ", address 0x%" PRIx64, first->address);
    if (first->count > 1) {
        append_count(g_string_append(text, "; "), first->count, "time");
        g_string_append(text, " in all");
    }
}

static void remark_on_cost(GString *text, const Finding *finding) {
    if (!finding->cycles_lost)
        return;
    g_string_append(text, strcmp(finding->rule, "needless-wait") == 0 ? "it cost up to " : "it cost ");
    append_count(text, finding->cycles_lost, "cycle");
    g_string_append(text, ", summed over all waves");
}

/* Each appends one line, or nothing. */
static void (*const remarkers[])(GString *, const Finding *) = {
    remark_on_origin, remark_on_inline_assembly, remark_on_doubt, remark_on_fix,
    remark_on_advice, remark_on_occurrence,      remark_on_cost,
};

char **finding_remarks(const Finding *finding) {
    g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(remarkers); i++) {
        remarkers[i](g_string_truncate(text, 0), finding);
        if (text->len)
            g_strv_builder_add(remarks, text->str);
    }
    return g_strv_builder_end(remarks);
}

char *buffer_sentence(const BufferResult *buffer) {
    if (buffer->ok)
        return g_strdup_printf("buffer %s is as expected", buffer->name);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "buffer %s has ", buffer->name);
    append_count(text, buffer->wrong_count, "wrong element");
    if (buffer->got && buffer->wanted)
        g_string_append_printf(text, ": %s[%" PRIu64 "] is %s, expected %s", buffer->name, buffer->first_wrong,
                               buffer->got, buffer->wanted);
    return g_string_free(text, FALSE);
}

char *skipped_sentence(const Skipped *skipped) {
    GString *text = g_string_new(NULL);
    if (!skipped->unsupported_target)
        append_function(text, skipped->function, skipped->mcpu);
    g_string_append_printf(text, "%s%s", text->len ? ": " : "", skipped->reason);
    return g_string_free(text, FALSE);
}
