#include "traces/format/stale_cause.h"

#include "traces/format/codes.h"

/* They stand in the file. */
static const char effect_letters[] = {
    [STALE_MISSES] = 'm', [STALE_OVERTAKES] = 'o', [STALE_REACHES] = 'r', [STALE_LANDS] = 'a'};

void stale_cause_append(Bytes *to, uint64_t moment, const StaleCause *cause) {
    const uint64_t numbers[] = {effect_letters[cause->effect], cause->wave, cause->issue,
                                cause->reg == (Reg)STALE_NO_REGISTER ? 0 : register_code(cause->reg) + 1,
                                cause->lanes + 1};
    uint8_t bytes[G_N_ELEMENTS(numbers) * MOST_NUMBER_BYTES], *end = bytes;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        end = number_put(end, numbers[i]);
    const ExtraKind kind = cause->effect == STALE_LANDS ? EXTRA_LANDING : EXTRA_TOO_EARLY;
    extra_append(to, (Extra){kind, moment, cause->op, end - bytes, bytes});
}

bool stale_cause_read(const Extra *extra, StaleCause *cause) {
    if (extra->kind != EXTRA_TOO_EARLY && extra->kind != EXTRA_LANDING)
        return false;
    *cause = (StaleCause){STALE_MISSES, MIN(extra->number, UINT32_MAX), 0, UNKNOWN_ISSUE, STALE_NO_REGISTER, ALL_LANES};
    if (extra->size == 0)
        return true;
    Cursor cursor = {extra->bytes, extra->bytes + extra->size};
    const char *letter = memchr(effect_letters, byte_read(&cursor), sizeof effect_letters);
    cause->effect = letter ? letter - effect_letters : STALE_MISSES;
    cause->wave = number_read(&cursor);
    cause->issue = number_read(&cursor);
    const uint64_t code = number_read(&cursor);
    cause->lanes = number_read(&cursor) - 1;
    return letter && !cursor.failed && (code == 0 || register_of_code(code - 1, &cause->reg));
}
