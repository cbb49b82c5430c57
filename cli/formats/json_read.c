/* Reads a JSON report back. Unknown keys pass, since later versions may add some. */
#include <string.h>

#include "base/intern.h"
#include "base/json.h"
#include "cli/formats/json_layout.h"

static bool read_value(const Json *json, const cJSON *node, const JsonField *field, char *owner);

static bool read_object(const Json *json, const cJSON *node, const JsonField *fields, char *owner) {
    if (!json_object(json, node, NULL))
        return false;
    for (const JsonField *field = fields; field->key; field++) {
        const cJSON *member = field->required ? json_require(json, node, field->key) : json_get(node, field->key);
        if (!field->required && (!member || cJSON_IsNull(member)))
            continue;
        if (field->condition.size == sizeof(bool))
            *(bool *)(owner + field->condition.offset) = true;
        if (!member || !read_value(json, member, field, owner))
            return false;
    }
    return true;
}

static bool read_tuple(const Json *json, const cJSON *node, const JsonField *field, char *items) {
    const size_t item_size = field->inner->member.size, count = field->member.size / item_size;
    if (!json_array(json, node, count, count))
        return false;
    JSON_FOR_EACH (child, node) {
        if (!read_value(json, child, field->inner, items))
            return false;
        items += item_size;
    }
    return true;
}

static bool read_list(const Json *json, const cJSON *node, const JsonField *item, AnyArray *list) {
    if (!json_array(json, node, 0, SIZE_MAX))
        return false;
    JSON_FOR_EACH (child, node) {
        if (list->count == list->capacity) {
            list->capacity = 2 * list->capacity + 1;
            list->items = g_realloc_n(list->items, list->capacity, item->member.size);
        }
        char *added = memset(list->items + list->count++ * item->member.size, 0, item->member.size);
        if (!read_value(json, child, item, added))
            return false;
    }
    return true;
}

static bool read_string(const Json *json, const cJSON *node, FieldType type, const char **at) {
    const char *text = NULL;
    const bool ok = json_string(json, node, &text);
    *at = type == FIELD_NAME ? intern(text) : g_strdup(text);
    return ok;
}

static bool read_integer(const Json *json, const cJSON *node, int64_t least, uint64_t most, size_t size, void *at) {
    uint64_t number = 0;
    const bool ok = json_integer(json, node, least, most, &number);
    memcpy(at, &number, size);
    return ok;
}

static bool read_value(const Json *json, const cJSON *node, const JsonField *field, char *owner) {
    void *at = owner + field->member.offset;
    const size_t size = field->member.size;
    switch (field->type) {
    case FIELD_NAME:
    case FIELD_TEXT: return read_string(json, node, field->type, at);
    case FIELD_BOOL: return json_bool(json, node, at);
    case FIELD_NUMBER:
    case FIELD_MASK: return read_integer(json, node, 0, UINT64_MAX >> (64 - 8 * size), size, at);
    case FIELD_INT: return read_integer(json, node, INT16_MIN, INT16_MAX, size, at);
    case FIELD_CHOICE: return json_choice(json, node, field->choices, at);
    case FIELD_OBJECT: return read_object(json, node, field->inner, at);
    case FIELD_TUPLE: return read_tuple(json, node, field, at);
    case FIELD_LIST: return read_list(json, node, field->inner, at);
    }
    g_assert_not_reached();
}

static bool check_version(const Json *json) {
    const cJSON *version = json_get(json->root, "version");
    if (!cJSON_IsNumber(version) || !json_get(json->root, "findings"))
        return diag_fail(json->diag, (Span){json->path}, "not a report made by gcnsim with --format json");
    return version->valuedouble == REPORT_VERSION ||
           json_fail(json, version, "this gcnsim reads only version %d of the report", REPORT_VERSION);
}

static bool check_shard(const Json *json, Shard shard) {
    const cJSON *node = json_get(json->root, "shard");
    return !node || (shard.number >= 1 && shard.number <= shard.count && shard.count <= MAX_SHARDS) ||
           json_fail(json, node, "there is no shard %u/%u", shard.number, shard.count);
}

bool json_report_read(const char *path, Report *report, Shard *shard, Diag *diag) {
    g_auto(Json) json = {0};
    Document document = {0};
    const bool ok = json_load(&json, path, diag) && check_version(&json) &&
                    read_object(&json, json.root, document_fields, (char *)&document) &&
                    check_shard(&json, document.shard);
    *report = document.report;
    *shard = document.shard;
    return ok;
}
