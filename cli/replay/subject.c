/* What users name: v2, v2[5], s[4:5], 0x1000, y[3], y+16, *s[4:5]+8, lds:64, scratch:16[5]. */
#include <inttypes.h>
#include <string.h>

#include "cli/replay/session.h"
#include "isa/encoding/print.h"
#include "sim/launch/buffer.h"

static const char *const storage_prefixes[] = {
    [IN_REGISTERS] = "", [IN_GLOBAL] = "", [IN_LDS] = "lds:", [IN_GDS] = "gds:", [IN_SCRATCH] = "scratch:"};

/* Cuts a last "[N]" off the text. */
static bool take_index(char *text, uint64_t *index) {
    char *open = strrchr(text, '[');
    if (!open || !g_str_has_suffix(open, "]"))
        return false;
    g_autofree char *digits = g_strndup(open + 1, strlen(open) - 2);
    if (!number_parse(digits, index))
        return false;
    *open = '\0';
    return true;
}

static bool parse_registers(const char *text, Location *location) {
    g_autofree char *name = g_strdup(text + (*text == '$'));
    Reg first;
    unsigned count;
    uint64_t lane = UINT64_MAX;
    if (!registers_parse(name, &first, &count) && !(take_index(name, &lane) && registers_parse(name, &first, &count)))
        return false;
    location->storage = IN_REGISTERS;
    location->address = first;
    location->dwords = count;
    location->lane = lane == UINT64_MAX ? ANY_LANE : (int)MIN(lane, WAVE_LANES);
    return true;
}

static bool check_shape(Session *session, const char *text, const Location *location) {
    if (location->lane != ANY_LANE && !location_has_lanes(location))
        return session_fail(session, "%s: only vector registers and scratch have lanes", text);
    if (location->lane >= WAVE_LANES)
        return session_fail(session, "%s: a wave has lanes 0 to %d", text, WAVE_LANES - 1);
    return location->dwords <= MOST_LOCATION_DWORDS ||
           session_fail(session, "%s: give at most %d registers", text, MOST_LOCATION_DWORDS);
}

static const Buffer *buffer_named(const Session *session, const char *name) {
    const Launch *memory = replay_memory(session->replay);
    for (size_t i = 0; i < memory->buffers.count; i++)
        if (strcmp(memory->buffers.items[i].name, name) == 0)
            return &memory->buffers.items[i];
    return NULL;
}

static const Buffer *buffer_at(const Session *session, const Location *location) {
    const Launch *memory = replay_memory(session->replay);
    for (size_t i = 0; location->storage == IN_GLOBAL && i < memory->buffers.count; i++) {
        const Region *region = memory->buffers.items[i].region;
        if (location->address - region->address < region->size)
            return &memory->buffers.items[i];
    }
    return NULL;
}

/* NULL unless the address starts an element of whole bytes. */
static const Buffer *element_at(const Session *session, const Location *location, uint64_t *index) {
    const Buffer *buffer = buffer_at(session, location);
    const uint64_t bits = buffer ? 8 * (location->address - buffer->region->address) : 0;
    *index = buffer ? bits / buffer->type->bits : 0;
    return buffer && buffer->type->bits % 8 == 0 && bits % buffer->type->bits == 0 ? buffer : NULL;
}

void append_address(GString *text, const Session *session, const Location *location) {
    uint64_t index;
    const Buffer *buffer = buffer_at(session, location);
    if (element_at(session, location, &index))
        g_string_append_printf(text, "%s[%" PRIu64 "]", buffer->name, index);
    else if (buffer)
        g_string_append_printf(text, "%s+%" PRIu64, buffer->name, location->address - buffer->region->address);
    else if (location->storage == IN_GLOBAL)
        g_string_append_printf(text, "0x%" PRIx64, location->address);
    else
        g_string_append_printf(text, "%s%" PRIu64, storage_prefixes[location->storage], location->address);
    if (location->lane != ANY_LANE)
        g_string_append_printf(text, "[%d]", location->lane);
}

static bool read_pointer(Session *session, const char *text, const Location *registers, uint64_t *address) {
    Values values;
    if (!check_shape(session, text, registers) || !subject_read(session, &(Subject){(char *)text, *registers}, &values))
        return false;
    if (location_lane_count(registers) > 1)
        return session_fail(session, "%s has an address for each lane: name one, as in %s[0]", text, text);
    *address = values.dwords[0][0] | (registers->dwords > 1 ? (uint64_t)values.dwords[1][0] << 32 : 0);
    return true;
}

static bool parse_term(Session *session, const char *text, uint64_t *address) {
    Location registers = {.wave = session->shown.wave};
    g_autofree char *stem = g_strdup(text);
    uint64_t index = 0;
    const Buffer *buffer = buffer_named(session, text);
    if (!buffer && take_index(stem, &index))
        buffer = buffer_named(session, stem);
    if (!buffer && parse_registers(text, &registers))
        return read_pointer(session, text, &registers, address);
    if (!buffer)
        return number_parse(text, address) || session_fail(session, "'%s' is no register, buffer or address", text);
    if (index && index >= buffer->count)
        return session_fail(session, "%s: %s has %" PRIu64 " elements", text, stem, buffer->count);
    *address = buffer->region->address + index * buffer->type->bits / 8;
    return true;
}

static bool parse_memory(Session *session, const char *given, Location *location) {
    g_autofree char *copy = g_strdup(given + strspn(given, "*& "));
    char *text = copy;
    location->storage = IN_GLOBAL;
    for (Storage storage = IN_LDS; storage <= IN_SCRATCH && text == copy; storage++)
        if (g_ascii_strncasecmp(text, storage_prefixes[storage], strlen(storage_prefixes[storage])) == 0) {
            location->storage = storage;
            text += strlen(storage_prefixes[storage]);
        }
    uint64_t lane;
    if (location->storage == IN_SCRATCH && take_index(text, &lane))
        location->lane = (int)MIN(lane, WAVE_LANES);
    g_auto(GStrv) terms = g_strsplit(text, "+", -1);
    for (char **term = terms; *term; term++) {
        uint64_t value = 0;
        if (!parse_term(session, g_strstrip(*term), &value))
            return false;
        location->address += value;
    }
    return *terms || session_fail(session, "'%s' is no register, buffer or address", given);
}

bool subject_parse(Session *session, const char *text, bool registers_point, Subject *subject) {
    Location *location = &subject->location;
    *subject = (Subject){.location = {.wave = session->shown.wave, .dwords = 1, .width = 4, .lane = ANY_LANE}};
    if (!*text)
        return session_fail(session, "name a register, a buffer's element or an address");

    /* A buffer called `a`, `s` or `v` has elements that read as registers. */
    g_autofree char *stem = g_strndup(text, strcspn(text, "["));
    const bool is_element = buffer_named(session, stem) && strlen(stem) == 1 && !strchr(text, ':');
    if (!registers_point && !is_element && parse_registers(text, location)) {
        subject->name = g_ascii_strdown(text + (*text == '$'), -1);
        return check_shape(session, text, location);
    }
    if (!parse_memory(session, text, location) || !check_shape(session, text, location))
        return false;
    uint64_t index;
    const Buffer *buffer = element_at(session, location, &index);
    if (buffer) {
        subject->type = buffer->type;
        location->width = MIN(buffer->type->bits / 8, 4);
        location->dwords = (buffer->type->bits + 31) / 32;
    }
    GString *name = g_string_new(NULL);
    append_address(name, session, location);
    subject->name = g_string_free(name, FALSE);
    return true;
}

bool subject_read(Session *session, const Subject *subject, Values *values) {
    static const char *const complaints[] = {
        [IN_REGISTERS] = "is not among the registers that this code uses",
        [IN_GLOBAL] = "is outside every buffer",
        [IN_LDS] = "is outside the workgroup's LDS",
        [IN_GDS] = "is outside the GDS",
        [IN_SCRATCH] = "is outside the work-item's scratch",
    };
    const Location *location = &subject->location;
    if (location->storage == IN_GLOBAL &&
        trace_lacks_memory(session->trace, location->address, location->dwords * location->width))
        return session_fail(session, "%s is not in the trace: no recorded workgroup comes near it", subject->name);
    return location_read(session->replay, location, values) ||
           session_fail(session, "%s %s", subject->name, complaints[location->storage]);
}

void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->name, g_free);
}
