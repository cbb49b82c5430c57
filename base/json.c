#include "base/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/files.h"
#include "base/nearest.h"
#include "base/ranges.h"

#define SPACE " \t\r\n"

enum { QUOTED_LENGTH = 24 };

typedef struct Tokens {
    ARRAY(uint32_t) lines; /* on which each key and each value starts */
    int depth;             /* brackets still open */
} Tokens;

static const char *last_of_string(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at ? at : at - 1;
}

static uint32_t count_line_ends(const char *from, const char *to) {
    uint32_t count = 0;
    for (; from < to; from++)
        count += from[0] == '\n' || (from[0] == '\r' && from[1] != '\n');
    return count;
}

/* cJSON keeps no positions. But its tree has the keys and values in the order of the text, so a list of the lines on
 * which they start can be laid against it. */
static bool list_token_lines(const Json *json, const char *text, Tokens *tokens) {
    uint32_t line = 1;
    for (const char *at = text; *at;) {
        const char *start = at;
        if (!strchr(SPACE ",:]}", *at))
            *ARRAY_PUSH(&tokens->lines) = line;
        tokens->depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        if (tokens->depth > JSON_MAX_DEPTH)
            return diag_fail(json->diag, (Span){json->path, line}, "nested more than %d deep", JSON_MAX_DEPTH);
        at = *at == '"' ? last_of_string(at) + 1 : at + MAX(strcspn(at, SPACE ",:[]{}\""), 1);
        line += count_line_ends(start, at);
    }
    return true;
}

static void number_lines(cJSON *node, const Tokens *tokens, size_t *token) {
    node->valueint = (int)tokens->lines.items[MIN(*token, tokens->lines.count - 1)];
    *token += node->string ? 2 : 1;
    for (cJSON *child = node->child; child; child = child->next)
        number_lines(child, tokens, token);
}

static bool refuse_repeated_keys(const Json *json, const cJSON *node) {
    g_autoptr(GHashTable) seen = cJSON_IsObject(node) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    JSON_FOR_EACH (child, node) {
        if (seen && !g_hash_table_add(seen, child->string))
            return json_fail(json, child, "given twice, first on line %d", json_get(node, child->string)->valueint);
        if (!refuse_repeated_keys(json, child))
            return false;
    }
    return true;
}

/* cJSON stops at the fault or a character after it. */
static bool fail_with_syntax(const Json *json, const char *text, const char *stop, bool unclosed) {
    if (!text[strspn(text, SPACE)])
        return diag_fail(json->diag, (Span){json->path}, "not valid JSON: the file is empty");
    const bool at_end = !stop[strspn(stop, SPACE)];
    while (stop > text && strchr(SPACE, *stop))
        stop--;
    while (stop > text && !strchr(SPACE ",:[{", stop[-1]))
        stop--;
    const Span at = {json->path, 1 + count_line_ends(text, stop)};
    if (at_end && unclosed)
        return diag_fail(json->diag, at, "not valid JSON: it ends before every bracket is closed");
    g_autofree char *quoted = g_utf8_make_valid(stop, MIN(strcspn(stop, "\r\n"), QUOTED_LENGTH));
    const char *hint = *stop == ']' || *stop == '}'   ? ": is there a comma too many?"
                       : *stop == '/' || *stop == '#' ? ": JSON has no comments"
                       : *stop == '"'                 ? ": is a comma, colon or quote missing?"
                                                      : "";
    return diag_fail(json->diag, at, "not valid JSON at `%s`%s", quoted, hint);
}

bool json_parse(Json *json, const char *path, const char *text, Diag *diag) {
    *json = (Json){.path = path, .diag = diag};
    Tokens tokens = {0};
    const bool ok = list_token_lines(json, text, &tokens);
    const char *stop = text;
    json->root = ok ? cJSON_ParseWithOpts(text, &stop, true) : NULL;
    if (json->root && tokens.lines.count)
        number_lines(json->root, &tokens, &(size_t){0});
    ARRAY_FREE(&tokens.lines);
    return ok &&
           (json->root ? refuse_repeated_keys(json, json->root) : fail_with_syntax(json, text, stop, tokens.depth > 0));
}

bool json_from_bytes(Json *json, const char *path, GBytes *bytes, Diag *diag) {
    *json = (Json){0};
    if (g_bytes_get_size(bytes) > JSON_MAX_BYTES)
        return diag_fail(diag, (Span){path}, "a JSON file may hold at most %d MiB", JSON_MAX_BYTES >> 20);
    g_autofree char *text = text_from_bytes(bytes, path, diag);
    return text && json_parse(json, path, text, diag);
}

bool json_load(Json *json, const char *path, Diag *diag) {
    *json = (Json){0};
    g_autoptr(GBytes) bytes = file_read(path, diag);
    return bytes && json_from_bytes(json, path, bytes, diag);
}

void json_clear(Json *json) {
    cJSON_Delete(g_steal_pointer(&json->root));
}

Span json_span(const Json *json, const cJSON *node) {
    return (Span){json->path, node ? node->valueint : 0};
}

bool json_fail(const Json *json, const cJSON *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (node && node->string)
        return diag_fail(json->diag, json_span(json, node), "\"%s\": %s", node->string, cause);
    return diag_fail(json->diag, json_span(json, node), "%s", cause);
}

bool json_fail_unknown(const Json *json, const cJSON *node, const char *what, const char *name,
                       const char *const *known) {
    const char *nearest = nearest_name(name, known);
    if (!nearest)
        return diag_fail(json->diag, json_span(json, node), "unknown %s \"%s\"; there are none", what, name);
    return diag_fail(json->diag, json_span(json, node), "unknown %s \"%s\"; the nearest is \"%s\"", what, name,
                     nearest);
}

const cJSON *json_require(const Json *json, const cJSON *object, const char *key) {
    const cJSON *member = json_get(object, key);
    if (!member)
        json_fail(json, object, "the key \"%s\" is missing", key);
    return member;
}

bool json_one_of(const Json *json, const cJSON *object, const char *const *keys, const cJSON **chosen) {
    *chosen = NULL;
    JSON_FOR_EACH (member, object) {
        if (!g_strv_contains(keys, member->string))
            continue;
        if (*chosen)
            return json_fail(json, member, "cannot be given together with \"%s\"", (*chosen)->string);
        *chosen = member;
    }
    return true;
}

static bool fail_with_type(const Json *json, const cJSON *node, const char *wanted) {
    const char *found = cJSON_IsObject(node)   ? "an object"
                        : cJSON_IsArray(node)  ? "a list"
                        : cJSON_IsString(node) ? "a string"
                        : cJSON_IsNumber(node) ? "a number"
                        : cJSON_IsBool(node)   ? "true or false"
                                               : "null";
    return json_fail(json, node, "expected %s, not %s", wanted, found);
}

bool json_object(const Json *json, const cJSON *node, const char *const *keys) {
    if (node && !cJSON_IsObject(node))
        return fail_with_type(json, node, "an object");
    JSON_FOR_EACH (member, node)
        if (keys && !g_strv_contains(keys, member->string))
            return json_fail_unknown(json, member, "key", member->string, keys);
    return true;
}

bool json_array(const Json *json, const cJSON *node, size_t fewest, size_t most) {
    if (!node)
        return true;
    if (!cJSON_IsArray(node))
        return fail_with_type(json, node, "a list");
    const size_t count = cJSON_GetArraySize(node), limit = count < fewest ? fewest : most;
    const char *side = fewest == most ? "" : count < fewest ? "at least " : "at most ";
    return (count >= fewest && count <= most) ||
           json_fail(json, node, "expected %s%zu item%s, not %zu", side, limit, limit == 1 ? "" : "s", count);
}

bool json_bool(const Json *json, const cJSON *node, bool *value) {
    if (cJSON_IsBool(node))
        *value = cJSON_IsTrue(node);
    return !node || cJSON_IsBool(node) || fail_with_type(json, node, "true or false");
}

bool json_number(const Json *json, const cJSON *node, double least, double most, double *value) {
    if (!node)
        return true;
    if (!cJSON_IsNumber(node))
        return fail_with_type(json, node, "a number");
    if (node->valuedouble < least || node->valuedouble > most)
        return json_fail(json, node, "%g is out of range: expected %g to %g", node->valuedouble, least, most);
    *value = node->valuedouble;
    return true;
}

bool json_string(const Json *json, const cJSON *node, const char **value) {
    if (cJSON_IsString(node))
        *value = node->valuestring;
    return !node || cJSON_IsString(node) || fail_with_type(json, node, "a string");
}

bool json_choice(const Json *json, const cJSON *node, const char *const *names, unsigned *value) {
    const char *name = NULL;
    if (!json_string(json, node, &name) || !name)
        return !node;
    for (unsigned i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0) {
            *value = i;
            return true;
        }
    return json_fail_unknown(json, node, node->string ?: "name", name, names);
}

static bool read_magnitude(const Json *json, const cJSON *node, bool *negative, guint64 *magnitude) {
    if (cJSON_IsString(node)) {
        *negative = node->valuestring[0] == '-';
        return whole_number_parse(node->valuestring + *negative, magnitude) ||
               json_fail(json, node, "\"%s\" is not a whole number of at most 64 bits", node->valuestring);
    }
    if (!cJSON_IsNumber(node))
        return fail_with_type(json, node, "a whole number");
    if (node->valuedouble != trunc(node->valuedouble))
        return json_fail(json, node, "%.15g is not a whole number", node->valuedouble);
    if (fabs(node->valuedouble) >= 0x1p53)
        return json_fail(json, node, "a JSON number is exact only below 2^53; write this one as a string");
    *negative = node->valuedouble < 0;
    *magnitude = (guint64)fabs(node->valuedouble);
    return true;
}

bool json_integer(const Json *json, const cJSON *node, int64_t least, uint64_t most, uint64_t *value) {
    bool negative = false;
    guint64 magnitude = 0;
    if (!node || !read_magnitude(json, node, &negative, &magnitude))
        return !node;
    const bool fits = negative && magnitude ? least < 0 && magnitude <= -(uint64_t)least
                                            : magnitude >= (uint64_t)MAX(least, 0) && magnitude <= most;
    if (!fits)
        return json_fail(json, node, "%s%" PRIu64 " is out of range: expected %" PRId64 " to %" PRIu64,
                         negative ? "-" : "", (uint64_t)magnitude, least, most);
    *value = negative ? -magnitude : magnitude;
    return true;
}

bool json_u32(const Json *json, const cJSON *node, uint32_t least, uint32_t most, uint32_t *value) {
    uint64_t wide = 0;
    const bool ok = json_integer(json, node, least, most, &wide);
    if (ok && node)
        *value = (uint32_t)wide;
    return ok;
}
