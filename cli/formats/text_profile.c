/* The profile as text: the listing with its cycles, then the summary. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/formats/text.h"
#include "sim/report/profile.h"

enum { INSTRUCTION_WIDTH = 52, HOT_PERCENT = 5, MINOR_SHARE = 10 };

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void separate(GString *text) {
    g_string_append(text, text->len ? ", " : "");
}

/* The causes that make up a tenth of the row's stalls or more. */
static void append_causes(GString *text, const ProfileRow *row) {
    for (size_t i = 0; i < row->stalls.count; i++) {
        const StallShare *share = &row->stalls.items[i];
        if (i && share->cycles < row->stall_cycles / MINOR_SHARE)
            break;
        separate(text);
        g_string_append_printf(text, "%s %.0f%%", share->cause, percent(share->cycles, row->stall_cycles));
        if (share->awaited.text)
            append_position(g_string_append(text, " for "), &share->awaited);
    }
}

static void append_traffic(GString *text, const ProfileRow *row) {
    const Traffic *traffic = &row->traffic;
    const char *gap = text->len ? "; " : "";
    if (traffic->conflict_cycles)
        g_string_append_printf(text, "%s%.3g-way bank conflict", gap,
                               (double)traffic->bank_cycles /
                                   (double)(traffic->bank_cycles - traffic->conflict_cycles));
    else if (traffic->lines > row->issues || traffic->l2_requests > traffic->l2_hits)
        g_string_append_printf(text, "%s%.3g line%s each, %.0f%% miss L2", gap,
                               (double)traffic->lines / (double)row->issues, traffic->lines == row->issues ? "" : "s",
                               percent(traffic->l2_requests - traffic->l2_hits, traffic->lines));
}

static void print_row(const RunProfile *profile, const ProfileRow *row, TextStyle style) {
    if (row->label) {
        print_in(style, INK_BOLD, "%s:", row->label);
        putchar('\n');
    }
    const double share = percent(row->issue_cycles + row->stall_cycles, profile->wave_cycles);
    g_autofree char *where =
        row->place.line ? g_strdup_printf("%u", row->place.line) : g_strdup_printf("%#" PRIx64, row->place.address);
    g_autoptr(GString) why = g_string_new(NULL);
    append_causes(why, row);
    append_traffic(why, row);
    const Ink ink = share >= HOT_PERCENT ? INK_RED : row->issues ? INK_PLAIN : INK_FAINT;
    print_in(style, ink, "%8s %10" PRIu64 " %11" PRIu64 " %12" PRIu64 " %5.1f%%  %-*s", where, row->issues,
             row->issue_cycles, row->stall_cycles, share, why->len ? INSTRUCTION_WIDTH : 0, row->place.text);
    if (why->len)
        print_in(style, INK_CYAN, "  %s", why->str);
    putchar('\n');
}

static void print_line(TextStyle style, const char *label, GString *text) {
    print_in(style, INK_BOLD, "  %-11s", label);
    print_in(style, INK_PLAIN, "%s", text->len ? text->str : "not used");
    putchar('\n');
    g_string_truncate(text, 0);
}

static void print_summary(const RunProfile *profile, TextStyle style) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64 " cycles, %.2f us; ", profile->cycles, (double)profile->nanoseconds / 1000);
    append_count(text, profile->waves, "wave");
    append_count(g_string_append(text, " on "), profile->compute_units, "compute unit");
    print_line(style, "time", text);

    g_string_printf(text,
                    "%u of %u waves a compute unit, limited by %s (%u VGPRs, %u AGPRs, %u SGPRs, %u bytes of LDS)",
                    profile->waves_per_unit, profile->wave_slots, profile->limiter, profile->vgprs, profile->agprs,
                    profile->sgprs, profile->lds_bytes);
    print_line(style, "occupancy", text);

    g_string_printf(text, "issue %.1f%%", percent(profile->issue_cycles, profile->wave_cycles));
    for (size_t i = 0; i < profile->stalls.count; i++)
        g_string_append_printf(text, ", %s %.1f%%", profile->stalls.items[i].cause,
                               percent(profile->stalls.items[i].cycles, profile->wave_cycles));
    print_line(style, "wave time", text);

    for (const Utilisation *unit = profile->units; unit < profile->units + G_N_ELEMENTS(profile->units); unit++) {
        separate(text);
        g_string_append_printf(text, "%s %.1f%%", unit->unit, percent(unit->busy_cycles, unit->available_cycles));
    }
    print_line(style, "units busy", text);

    for (const CacheUse *cache = profile->caches; cache < profile->caches + G_N_ELEMENTS(profile->caches); cache++) {
        if (!cache->requests)
            continue;
        separate(text);
        g_string_append_printf(text, "%s %.1f%% of %" PRIu64 " lines", cache->cache,
                               percent(cache->hits, cache->requests), cache->requests);
    }
    print_line(style, "cache hits", text);

    if (profile->bank_cycles)
        g_string_printf(text, "%" PRIu64 " cycles, %.1f%% of them for conflicts", profile->bank_cycles,
                        percent(profile->conflict_cycles, profile->bank_cycles));
    print_line(style, "LDS banks", text);

    g_string_printf(text, "%" PRIu64 " cycles, %.1f%% of wave time", profile->nop_cycles,
                    percent(profile->nop_cycles, profile->wave_cycles));
    print_line(style, "nops", text);
}

void text_profile_print(const RunProfile *profile, TextStyle style) {
    print_in(style, INK_BOLD, "%8s %10s %11s %12s %6s  %-*s  %s", "where", "issues", "issue", "stall", "share",
             INSTRUCTION_WIDTH, "instruction", "why");
    putchar('\n');
    for (size_t i = 0; i < profile->rows.count; i++)
        print_row(profile, &profile->rows.items[i], style);
    g_autofree char *name = name_demangle(profile->function);
    putchar('\n');
    print_in(style, INK_BOLD, "%s on %s", name, profile->machine);
    putchar('\n');
    print_summary(profile, style);
    putchar('\n');
}
