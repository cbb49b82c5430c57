/* Strict reading of users' JSON, with errors that name the file, the line and the key. */
#pragma once

#include <cJSON.h>

#include "base/diag.h"

enum { JSON_MAX_BYTES = 256 << 20, JSON_MAX_DEPTH = 64 };

/* A parsed file with no repeated key. Each node's `valueint` holds its line, so read numbers from `valuedouble`.
 * Borrows `path` and `diag`, where every function below describes its failure. */
typedef struct Json {
    const char *path;
    cJSON *root;
    Diag *diag;
} Json;

/* `path` may be "-". Whether or not they succeed, json_clear may follow. */
bool json_load(Json *json, const char *path, Diag *diag);
bool json_from_bytes(Json *json, const char *path, GBytes *bytes, Diag *diag);
bool json_parse(Json *json, const char *path, const char *text, Diag *diag);
void json_clear(Json *json);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Json, json_clear)

Span json_span(const Json *json, const cJSON *node);

/* Describes what is wrong with `node`, after its key if it has one, and returns false. */
bool json_fail(const Json *json, const cJSON *node, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails with "unknown WHAT "NAME"" and the nearest of `known`, which ends in NULL. */
bool json_fail_unknown(const Json *json, const cJSON *node, const char *what, const char *name,
                       const char *const *known);

/* NULL if `object` lacks the key, or is NULL itself. */
static inline const cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* The same, but a missing key is a failure. */
const cJSON *json_require(const Json *json, const cJSON *object, const char *key);

/* Sets `chosen` to the one member that has any of `keys`, or to NULL. Two of them are a failure. */
bool json_one_of(const Json *json, const cJSON *object, const char *const *keys, const cJSON **chosen);

/* Each of these checks a node's type and range. A NULL node passes and leaves `value` alone, which is how a key is
 * optional: `json_bool(json, json_get(object, "finite"), &finite)`. Lists of names end in NULL. */
bool json_object(const Json *json, const cJSON *node, const char *const *keys); /* NULL `keys` allows any */
bool json_array(const Json *json, const cJSON *node, size_t fewest, size_t most);
bool json_bool(const Json *json, const cJSON *node, bool *value);
bool json_number(const Json *json, const cJSON *node, double least, double most, double *value);
bool json_string(const Json *json, const cJSON *node, const char **value); /* lasts as long as the node */
bool json_choice(const Json *json, const cJSON *node, const char *const *names, unsigned *value);

/* A whole number, or a string of one in decimal or 0x hexadecimal. A negative one is given in two's complement. */
bool json_integer(const Json *json, const cJSON *node, int64_t least, uint64_t most, uint64_t *value);
bool json_u32(const Json *json, const cJSON *node, uint32_t least, uint32_t most, uint32_t *value);

#define JSON_FOR_EACH(item, parent) for (const cJSON *item = (parent) ? (parent)->child : NULL; item; item = item->next)
