/* The `buffers` of a launch file. All are measured and given addresses before any is filled, so that a table may point
 * to a later buffer, and a launch that is too large is refused before it costs anything. */
#include <inttypes.h>

#include "sim/launch/file/reader.h"
#include "sim/launch/npy.h"

enum { MOST_BUFFERS = 1024, MOST_GIB_IN_ALL = 16 };

#define MOST_ELEMENTS (UINT64_C(1) << 48)

/* In the last two, the keys that exclude each other come last. */
const char *const buffer_keys[] = {"comment", "type", "count", "init", "expect", "save", NULL};
const char *const init_keys[] = {"range", "file", "values", "fill", "iota", "random", "struct", NULL};
const char *const expect_keys[] = {"rtol", "atol", "finite", "file", "values", "fill", NULL};
static const char *const *const init_sources = init_keys + 1, *const *const expect_sources = expect_keys + 3;

/* Where an `init` or `expect` takes its elements from. */
typedef struct Source {
    const cJSON *node; /* NULL if nowhere */
    GBytes *bytes;     /* of a file or of values */
    char *path;        /* of a file, in which `header` bytes come before them */
    size_t header;
} Source;

static void source_clear(Source *source) {
    g_bytes_unref(source->bytes);
    g_free(source->path);
}

static bool source_is(const Source *source, const char *key) {
    return source->node && strcmp(source->node->string, key) == 0;
}

static bool find_source(const Json *json, const cJSON *object, const char *const *keys, const char *const *sources,
                        Source *source) {
    return json_object(json, object, keys) && json_one_of(json, object, sources, &source->node);
}

static bool load_file(const LaunchReader *reader, Source *source, Buffer *buffer) {
    if (!source_is(source, "file"))
        return true;
    const char *path = source->path = read_path(reader, source->node);
    g_autofree char *error = NULL;
    g_autoptr(GBytes) file = path ? read_named_file(reader, source->node, path) : NULL;
    if (!file)
        return false;
    if (npy_recognise(file))
        source->bytes = npy_read(file, &buffer->type, &error);
    else if (g_str_has_suffix(path, ".npy"))
        error = g_strdup("it is not a .npy file");
    else
        source->bytes = g_bytes_ref(file);
    if (source->bytes)
        source->header = g_bytes_get_size(file) - g_bytes_get_size(source->bytes);
    return !error || json_fail(&reader->json, source->node, "%s: %s", path, error);
}

/* Holds the source's length against the buffer's count, which it sets if nothing has yet. */
static bool measure(const LaunchReader *reader, Source *source, Buffer *buffer, bool *counted) {
    const Json *json = &reader->json;
    const ElementType *type = buffer->type;
    if (source_is(source, "values")) {
        if (!json_array(json, source->node, *counted ? buffer->count : 0, *counted ? buffer->count : SIZE_MAX))
            return false;
        buffer->count = cJSON_GetArraySize(source->node);
        *counted = true;
        uint8_t *bytes = g_malloc0(element_bytes(type, buffer->count));
        source->bytes = g_bytes_new_take(bytes, element_bytes(type, buffer->count));
        return elements_read(json, source->node, type, bytes);
    }
    g_auto(Argument) table = {0};
    if (source_is(source, "struct") && !read_struct(reader, source->node, &table))
        return false;
    if (!table.bytes && !source->bytes)
        return true;
    const uint64_t size = table.bytes ? table.bytes->len : g_bytes_get_size(source->bytes);
    if (!*counted)
        buffer->count = size * 8 / type->bits;
    *counted = true;
    const uint64_t room = element_bytes(type, buffer->count);
    return size == room || (table.bytes && size < room) ||
           json_fail(json, source->node, "it has %" PRIu64 " bytes, but %" PRIu64 " elements of %s take %" PRIu64, size,
                     buffer->count, type->name, room);
}

/* Repeats one element through `size` bytes. */
static bool read_fill(const Json *json, const cJSON *fill, const ElementType *type, uint8_t *bytes, uint64_t size) {
    uint64_t bits, block[BLOCK_ELEMENTS] = {0};
    if (!element_read(json, fill, type, &bits))
        return false;
    for (size_t i = 0; i < BLOCK_ELEMENTS; i++)
        element_set(type, (uint8_t *)block, i, bits);
    const uint64_t step = element_bytes(type, BLOCK_ELEMENTS);
    for (uint64_t done = 0; bits && done < size; done += step) /* zeros are left as untouched pages */
        memcpy(bytes + done, block, MIN(step, size - done));
    return true;
}

static bool read_expectation(const Json *json, const cJSON *node, const Source *source, Buffer *buffer) {
    Expectation *expect = &buffer->expect;
    if (!json_number(json, json_get(node, "rtol"), 0, DBL_MAX, &expect->rtol) ||
        !json_number(json, json_get(node, "atol"), 0, DBL_MAX, &expect->atol) ||
        !json_bool(json, json_get(node, "finite"), &expect->finite))
        return false;
    if (node && !source->node && (!expect->finite || json_get(node, "rtol") || json_get(node, "atol")))
        return json_fail(json, node, "nothing to compare with: give \"file\", \"values\" or \"fill\"");
    expect->wanted = source->bytes ? g_bytes_ref(source->bytes) : NULL;
    if (!source_is(source, "fill"))
        return true;
    const size_t size = element_bytes(buffer->type, BLOCK_ELEMENTS);
    uint8_t *block = g_malloc0(size);
    expect->wanted = g_bytes_new_take(block, size);
    expect->repeats = true;
    return read_fill(json, source->node, buffer->type, block, size);
}

/* Refuses now what would otherwise fail, or lose a result, only after the run. */
static bool read_save(const LaunchReader *reader, const cJSON *save, Buffer *buffer) {
    if (!save || !(buffer->save = read_path(reader, save)))
        return !save;
    g_autofree char *folder = g_path_get_dirname(buffer->save);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return json_fail(&reader->json, save, "there is no folder %s", folder);
    bool taken =
        strcmp(buffer->save, reader->json.path) == 0 || strcmp(buffer->save, reader->launch->program->file) == 0;
    for (const Buffer *other = reader->launch->buffers.items; other < buffer; other++)
        taken |= g_strcmp0(other->save, buffer->save) == 0;
    return !taken ||
           json_fail(&reader->json, save, "%s is the launch file, the program or another buffer's file", buffer->save);
}

static bool describe(const LaunchReader *reader, const cJSON *node, Buffer *buffer, Source *init, Source *expect) {
    const Json *json = &reader->json;
    const Target *target = &reader->launch->program->target;
    const cJSON *type = json_get(node, "type"), *count = json_get(node, "count"),
                *range = json_get(json_get(node, "init"), "range");
    unsigned type_index = 0;
    if (!json_object(json, node, buffer_keys) || !json_choice(json, type, reader->type_names, &type_index) ||
        !json_integer(json, count, 0, MOST_ELEMENTS, &buffer->count) ||
        !find_source(json, json_get(node, "init"), init_keys, init_sources, init) ||
        !find_source(json, json_get(node, "expect"), expect_keys, expect_sources, expect))
        return false;
    if (range && !source_is(init, "random"))
        return json_fail(json, range, "only \"random\" has a range");
    if (type || source_is(init, "struct"))
        buffer->type = element_type(type ? reader->type_names[type_index] : "u8", target);
    bool counted = count;
    return load_file(reader, init, buffer) && load_file(reader, expect, buffer) &&
           (buffer->type || json_require(json, node, "type")) && measure(reader, init, buffer, &counted) &&
           measure(reader, expect, buffer, &counted) && (counted || json_require(json, node, "count")) &&
           read_expectation(json, json_get(node, "expect"), expect, buffer) &&
           read_save(reader, json_get(node, "save"), buffer);
}

static bool allocate(const LaunchReader *reader, const cJSON *node, Buffer *buffer, uint64_t *total) {
    const uint64_t size = element_bytes(buffer->type, buffer->count);
    buffer->region = launch_add_region(reader->launch, buffer->name, REGION_BUFFER, size,
                                       json_span(&reader->json, node), reader->json.diag);
    *total += size;
    return buffer->region &&
           (*total <= (uint64_t)MOST_GIB_IN_ALL << 30 ||
            json_fail(&reader->json, node, "the buffers pass the limit of %d GiB in all", MOST_GIB_IN_ALL));
}

/* A mapped file costs nothing until it is written, and then more than a copy. A result is likely to be written. */
static bool map_input(const Source *init, const Buffer *buffer) {
    const bool is_result = buffer->expect.wanted || buffer->expect.finite || buffer->save;
    return init->path && !is_result && region_map_file(buffer->region, init->path, init->header);
}

static bool fill(const LaunchReader *reader, const cJSON *node, const Source *init, const Buffer *buffer) {
    const Json *json = &reader->json;
    Region *region = buffer->region;
    if (source_is(init, "fill"))
        return read_fill(json, init->node, buffer->type, region->bytes, region->size);
    if (source_is(init, "iota"))
        return read_iota(json, init->node, buffer);
    if (source_is(init, "random"))
        return read_random(json, init->node, json_get(json_get(node, "init"), "range"), buffer);
    if (source_is(init, "struct")) {
        g_auto(Argument) table = {0};
        return read_struct(reader, init->node, &table) &&
               space_write(reader->launch->space, region->address, table.bytes->data, table.bytes->len);
    }
    if (!init->bytes || !region->size)
        return true;
    region->source = g_bytes_ref(init->bytes);
    if (!map_input(init, buffer))
        memcpy(region->bytes, g_bytes_get_data(init->bytes, NULL), region->size);
    return true;
}

bool read_buffers(const LaunchReader *reader, const cJSON *buffers) {
    Launch *launch = reader->launch;
    if (!json_object(&reader->json, buffers, NULL))
        return false;
    const size_t count = cJSON_GetArraySize(buffers);
    if (count > MOST_BUFFERS)
        return json_fail(&reader->json, buffers, "%zu buffers; the limit is %d", count, MOST_BUFFERS);
    JSON_FOR_EACH (node, buffers)
        *ARRAY_PUSH(&launch->buffers) = (Buffer){.name = g_strdup(node->string)};

    g_autofree Source *inits = g_new0(Source, count);
    uint64_t total = 0;
    bool ok = true;
    size_t i = 0;
    JSON_FOR_EACH (node, buffers) {
        Source expect = {0};
        ok = ok && describe(reader, node, &launch->buffers.items[i], &inits[i], &expect) &&
             allocate(reader, node, &launch->buffers.items[i], &total);
        source_clear(&expect);
        i++;
    }
    i = 0;
    JSON_FOR_EACH (node, buffers) {
        ok = ok && fill(reader, node, &inits[i], &launch->buffers.items[i]);
        source_clear(&inits[i++]);
    }
    return ok;
}
