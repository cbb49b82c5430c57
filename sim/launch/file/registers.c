/* The `registers` of a launch file: starting values by name. */
#include "sim/launch/file/reader.h"

enum { DESCRIPTOR_DWORDS = 4 };

typedef struct RegisterRange {
    Reg first;
    unsigned count;
} RegisterRange;

static const struct {
    const char *name;
    RegisterRange range;
} special_registers[] = {
    {"exec", {REG_EXEC, 2}},
    {"exec_lo", {REG_EXEC, 1}},
    {"exec_hi", {REG_EXEC + 1, 1}},
    {"vcc", {REG_VCC, 2}},
    {"vcc_lo", {REG_VCC, 1}},
    {"vcc_hi", {REG_VCC + 1, 1}},
    {"flat_scratch", {REG_FLAT_SCRATCH, 2}},
    {"m0", {REG_M0, 1}},
    {"scc", {REG_SCC, 1}},
    {"mode", {REG_MODE, 1}},
};

static const char *const id_names[] = {
    "workgroup_id_x", "workgroup_id_y", "workgroup_id_z", "workitem_id_x", "workitem_id_y", "workitem_id_z", NULL};
static const PresetSource id_sources[] = {PRESET_GROUP_X, PRESET_GROUP_Y, PRESET_GROUP_Z,
                                          PRESET_ITEM_X,  PRESET_ITEM_Y,  PRESET_ITEM_Z};

/* "5", "[5]" or "[4:5]". */
static bool parse_indices(const char *text, guint64 *first, guint64 *last) {
    const size_t length = strlen(text);
    const bool bracketed = text[0] == '[' && text[length - 1] == ']';
    g_autofree char *inside = bracketed ? g_strndup(text + 1, length - 2) : g_strdup(text);
    char *colon = bracketed ? strchr(inside, ':') : NULL;
    if (colon)
        *colon = 0;
    return g_ascii_string_to_unsigned(g_strstrip(inside), 10, 0, UINT32_MAX, first, NULL) &&
           g_ascii_string_to_unsigned(colon ? g_strstrip(colon + 1) : inside, 10, *first, UINT32_MAX, last, NULL);
}

static bool read_name(const Json *json, const cJSON *node, const Target *target, RegisterRange *range) {
    const struct {
        const char *prefix;
        RegisterRange all;
    } files[] = {
        {"s", {REG_S0, target_in(target, SINCE(GFX8)) ? 102 : 104}},
        {"v", {REG_V0, VECTOR_FILE_SIZE}},
        {"a", {REG_A0, target_in(target, SINCE(GFX908)) ? VECTOR_FILE_SIZE : 0}},
        {"ttmp", {REG_TTMP0, target_in(target, SINCE(GFX9)) ? 16 : 12}},
    };
    g_autofree char *name = g_ascii_strdown(node->string, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        guint64 first, last;
        if (!g_str_has_prefix(name, files[i].prefix) || !parse_indices(name + strlen(files[i].prefix), &first, &last))
            continue;
        *range = (RegisterRange){files[i].all.first + first, last - first + 1};
        return last < files[i].all.count || json_fail(json, node, "%s has %u `%s` registers", target->processor->name,
                                                      files[i].all.count, files[i].prefix);
    }
    const char *known[G_N_ELEMENTS(special_registers) + 5] = {"s0", "s[0:1]", "v0", "v[0:1]"};
    for (size_t i = 0; i < G_N_ELEMENTS(special_registers); i++) {
        *range = special_registers[i].range;
        if (strcmp(known[4 + i] = special_registers[i].name, name) == 0)
            return true;
    }
    return json_fail_unknown(json, node, "register", node->string, known);
}

/* One value for `count` registers, whose `dwords` start as zero. */
static bool read_dwords(const LaunchReader *reader, const cJSON *node, unsigned count, uint32_t *dwords) {
    const Json *json = &reader->json;
    uint64_t number = 0;
    if (cJSON_IsNumber(node) && node->valuedouble != trunc(node->valuedouble))
        return json_fail(json, node, "a bare number is an integer; write {\"f32\": %g}", node->valuedouble);
    if (!cJSON_IsObject(node)) {
        const bool ok =
            json_integer(json, node, count == 1 ? INT32_MIN : INT64_MIN, count == 1 ? UINT32_MAX : UINT64_MAX, &number);
        memcpy(dwords, &number, MIN(count, 2) * sizeof *dwords);
        return ok;
    }
    g_auto(Argument) argument = {0};
    if (!read_argument(reader, node, &argument))
        return false;
    if (argument.bytes->len > count * sizeof *dwords)
        return json_fail(json, node, "%u bytes do not fit in %u register%s", argument.bytes->len, count,
                         count == 1 ? "" : "s");
    memcpy(dwords, argument.bytes->data, argument.bytes->len);
    if (argument.kind == ARGUMENT_BUFFER && count == DESCRIPTOR_DWORDS)
        abi_raw_buffer((uint64_t)dwords[1] << 32 | dwords[0], argument.extent, dwords);
    return true;
}

static bool read_id(const Json *json, const cJSON *node, RegisterRange range, Dispatch *dispatch) {
    unsigned index = 0;
    if (!json_choice(json, node, id_names, &index))
        return false;
    if (range.count > 1 || (id_sources[index] >= PRESET_ITEM_X && range.first < REG_V0))
        return json_fail(json, node, "%s goes in one%s register", id_names[index],
                         id_sources[index] >= PRESET_ITEM_X ? " vector" : "");
    dispatch_preset(dispatch, range.first, id_sources[index], 0);
    return true;
}

static bool read_lanes(const LaunchReader *reader, const cJSON *list, RegisterRange range, Dispatch *dispatch) {
    if (!json_array(&reader->json, list, WAVE_LANES, WAVE_LANES))
        return false;
    const size_t start = dispatch->lane_values.count;
    ARRAY_RESERVE(&dispatch->lane_values, start + range.count * WAVE_LANES);
    dispatch->lane_values.count += range.count * WAVE_LANES;
    unsigned lane = 0;
    JSON_FOR_EACH (item, list) {
        uint32_t dwords[VECTOR_FILE_SIZE] = {0};
        if (!read_dwords(reader, item, range.count, dwords))
            return false;
        for (unsigned i = 0; i < range.count; i++)
            dispatch->lane_values.items[start + i * WAVE_LANES + lane] = dwords[i];
        lane++;
    }
    for (unsigned i = 0; i < range.count; i++)
        dispatch_preset(dispatch, range.first + i, PRESET_LANES, start + i * WAVE_LANES);
    return true;
}

/* One value for the whole range, or a list with one for each register. */
static bool read_uniform(const LaunchReader *reader, const cJSON *node, RegisterRange range, Dispatch *dispatch) {
    uint32_t dwords[VECTOR_FILE_SIZE] = {0}, *next = dwords;
    const cJSON *list = cJSON_IsArray(node) ? node : NULL;
    if (list ? !json_array(&reader->json, list, range.count, range.count)
             : !read_dwords(reader, node, range.count, dwords))
        return false;
    JSON_FOR_EACH (item, list)
        if (!read_dwords(reader, item, 1, next++))
            return false;
    if (range.first == REG_SCC && dwords[0] > 1)
        return json_fail(&reader->json, node, "expected 0 or 1");
    for (unsigned i = 0; i < range.count; i++)
        dispatch_preset(dispatch, range.first + i, PRESET_VALUE, dwords[i]);
    return true;
}

bool read_registers(const LaunchReader *reader, const cJSON *registers, Dispatch *dispatch) {
    const Json *json = &reader->json;
    const cJSON *set_by[REG_COUNT] = {0};
    if (!json_object(json, registers, NULL))
        return false;
    JSON_FOR_EACH (node, registers) {
        RegisterRange range = {0};
        if (!read_name(json, node, &dispatch->program->target, &range))
            return false;
        for (unsigned reg = range.first; reg < range.first + range.count; set_by[reg++] = node)
            if (set_by[reg])
                return json_fail(json, node, "overlaps \"%s\"", set_by[reg]->string);
        const bool ok = cJSON_IsString(node) && g_ascii_isalpha(node->valuestring[0])
                            ? read_id(json, node, range, dispatch)
                        : cJSON_IsArray(node) && range.first >= REG_V0 ? read_lanes(reader, node, range, dispatch)
                                                                       : read_uniform(reader, node, range, dispatch);
        if (!ok)
            return false;
    }
    return true;
}
