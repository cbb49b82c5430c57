/* Kernel metadata: MessagePack from code object 3 on, YAML with other keys before. The YAML is turned into
 * MessagePack's tree, so that one walk reads both. */
#include <msgpack.h>
#include <string.h>
#include <yaml.h>

#include "base/bits.h"
#include "isa/readers/elf/object.h"

enum { NOTE_YAML = 10, NOTE_MESSAGEPACK = 32, YAML_DEPTH_LIMIT = 16 };

typedef struct Keys {
    const char *kernels, *symbol, *arguments;
    const char *attributes, *properties; /* the maps that hold the next three, or NULL for the kernel's own */
    const char *required_workgroup, *max_workgroup, *kernarg_bytes;
    const char *name, *type_name, *value_type, *kind, *offset, *size, *pointee_align;
} Keys;

static const Keys messagepack_keys = {"amdhsa.kernels",
                                      ".symbol",
                                      ".args",
                                      NULL,
                                      NULL,
                                      ".reqd_workgroup_size",
                                      ".max_flat_workgroup_size",
                                      ".kernarg_segment_size",
                                      ".name",
                                      ".type_name",
                                      ".value_type",
                                      ".value_kind",
                                      ".offset",
                                      ".size",
                                      ".pointee_align"};
static const Keys yaml_keys = {"Kernels",
                               "Name",
                               "Args",
                               "Attrs",
                               "CodeProps",
                               "ReqdWorkGroupSize",
                               "MaxFlatWorkGroupSize",
                               "KernargSegmentSize",
                               "Name",
                               "TypeName",
                               "ValueType",
                               "ValueKind",
                               "Offset",
                               "Size",
                               "PointeeAlign"};

typedef msgpack_object Node;

/* These all take NULL for a node that is absent. */
static const Node *member(const Node *map, const char *key) {
    if (!key || !map || map->type != MSGPACK_OBJECT_MAP)
        return key ? NULL : map;
    const size_t length = strlen(key);
    for (uint32_t i = 0; i < map->via.map.size; i++) {
        const Node *name = &map->via.map.ptr[i].key;
        if (name->type == MSGPACK_OBJECT_STR && name->via.str.size == length && !memcmp(name->via.str.ptr, key, length))
            return &map->via.map.ptr[i].val;
    }
    return NULL;
}

static const Node *element(const Node *array, uint32_t index) {
    return array && array->type == MSGPACK_OBJECT_ARRAY && index < array->via.array.size ? &array->via.array.ptr[index]
                                                                                         : NULL;
}

static char *text_of(const Node *node) {
    return node && node->type == MSGPACK_OBJECT_STR && node->via.str.size
               ? g_utf8_make_valid(node->via.str.ptr, node->via.str.size)
               : NULL;
}

static uint32_t number_of(const Node *node) {
    if (node && node->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        return MIN(node->via.u64, UINT32_MAX);
    g_autofree char *text = text_of(node);
    return text ? MIN(g_ascii_strtoull(text, NULL, 0), UINT32_MAX) : 0;
}

/* "HiddenGlobalOffsetX" is version 2's "hidden_global_offset_x". */
static char *kind_of(const Node *node) {
    g_autofree char *written = text_of(node);
    if (!written || !g_ascii_isupper(*written))
        return written ? g_steal_pointer(&written) : g_strdup("by_value");
    if (strcmp(written, "HiddenMultiGridSyncArg") == 0)
        return g_strdup("hidden_multigrid_sync_arg");
    GString *kind = g_string_new(NULL);
    for (const char *letter = written; *letter; letter++) {
        if (letter > written && g_ascii_isupper(*letter))
            g_string_append_c(kind, '_');
        g_string_append_c(kind, g_ascii_tolower(*letter));
    }
    return g_string_free(kind, FALSE);
}

static void read_arguments(const Keys *keys, const Node *list, Kernel *kernel) {
    uint32_t end = 0;
    const Node *node;
    for (uint32_t i = 0; (node = element(list, i)); i++) {
        KernelArgument argument = {
            .name = text_of(member(node, keys->name)),
            .kind = kind_of(member(node, keys->kind)),
            .type_name = text_of(member(node, keys->type_name)),
            .value_type = text_of(member(node, keys->value_type)),
            .size = number_of(member(node, keys->size)),
            .pointee_align = number_of(member(node, keys->pointee_align)),
        };
        const Node *offset = member(node, keys->offset);
        const uint32_t alignment = offset ? 1 : MAX(number_of(member(node, "Align")), 1);
        argument.offset = offset ? number_of(offset) : ROUND_UP(end, alignment);
        end = argument.offset + argument.size;
        *ARRAY_PUSH(&kernel->arguments) = argument;
    }
}

static void read_kernel(const Keys *keys, const Node *node, Kernel *kernel) {
    const Node *properties = member(node, keys->properties);
    const Node *required = member(member(node, keys->attributes), keys->required_workgroup);
    const uint32_t kernarg_bytes = number_of(member(properties, keys->kernarg_bytes));
    kernel->has_metadata = true;
    kernel->kernarg_bytes = MAX(kernel->kernarg_bytes, kernarg_bytes);
    kernel->max_workgroup = number_of(member(properties, keys->max_workgroup));
    for (uint32_t axis = 0; axis < G_N_ELEMENTS(kernel->required_workgroup); axis++)
        kernel->required_workgroup[axis] = number_of(element(required, axis));
    read_arguments(keys, member(node, keys->arguments), kernel);
}

static void read_kernels(const Keys *keys, const Node *root, GHashTable *kernels) {
    const Node *list = member(root, keys->kernels), *node;
    for (uint32_t i = 0; (node = element(list, i)); i++) {
        g_autofree char *name = text_of(member(node, keys->symbol));
        if (name && g_str_has_suffix(name, ".kd"))
            *strrchr(name, '.') = '\0';
        Kernel *kernel = name ? g_hash_table_lookup(kernels, name) : NULL;
        if (kernel && !kernel->has_metadata)
            read_kernel(keys, node, kernel);
    }
}

static bool read_messagepack(Note note, Program *program, GHashTable *kernels) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    const bool valid =
        msgpack_unpack_next(&unpacked, (const char *)note.bytes, note.size, NULL) == MSGPACK_UNPACK_SUCCESS;
    if (valid) {
        read_kernels(&messagepack_keys, &unpacked.data, kernels);
        /* An assembler stamps its own default on an older compiler's output. Metadata 1.0 is version 3, 1.1 is 4. */
        const Node *minor = element(member(&unpacked.data, "amdhsa.version"), 1);
        if (minor && number_of(minor) < 2)
            program->code_object_version = MIN(program->code_object_version, 3 + number_of(minor));
    }
    msgpack_unpacked_destroy(&unpacked);
    return valid;
}

typedef enum YamlStep { YAML_GAVE_NODE, YAML_CLOSED, YAML_BROKEN } YamlStep;

static YamlStep yaml_next(yaml_parser_t *parser, msgpack_zone *zone, unsigned depth, Node *node);

static void *zone_copy(msgpack_zone *zone, const void *data, size_t size) {
    return size ? memcpy(msgpack_zone_malloc(zone, size), data, size) : NULL;
}

/* A map's keys and values alternate, just as they lie in MessagePack's tree. */
static YamlStep yaml_collection(yaml_parser_t *parser, msgpack_zone *zone, unsigned depth, bool is_map, Node *node) {
    ARRAY(Node) children = {0};
    Node child;
    YamlStep step;
    while ((step = yaml_next(parser, zone, depth + 1, &child)) == YAML_GAVE_NODE)
        *ARRAY_PUSH(&children) = child;
    void *items = zone_copy(zone, children.items, children.count * sizeof(Node));
    *node = is_map ? (Node){MSGPACK_OBJECT_MAP, .via.map = {children.count / 2, items}}
                   : (Node){MSGPACK_OBJECT_ARRAY, .via.array = {children.count, items}};
    ARRAY_FREE(&children);
    return step == YAML_CLOSED ? YAML_GAVE_NODE : YAML_BROKEN;
}

static YamlStep yaml_next(yaml_parser_t *parser, msgpack_zone *zone, unsigned depth, Node *node) {
    yaml_event_t event;
    if (depth > YAML_DEPTH_LIMIT || !yaml_parser_parse(parser, &event))
        return YAML_BROKEN;
    const yaml_event_type_t type = event.type;
    if (type == YAML_SCALAR_EVENT) {
        const size_t length = event.data.scalar.length;
        *node = (Node){MSGPACK_OBJECT_STR, .via.str = {length, zone_copy(zone, event.data.scalar.value, length)}};
    }
    yaml_event_delete(&event);
    switch (type) {
    case YAML_SCALAR_EVENT: return YAML_GAVE_NODE;
    case YAML_STREAM_START_EVENT:
    case YAML_DOCUMENT_START_EVENT: return yaml_next(parser, zone, depth, node);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT: return yaml_collection(parser, zone, depth, type == YAML_MAPPING_START_EVENT, node);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT: return YAML_CLOSED;
    default: return YAML_BROKEN;
    }
}

static bool read_yaml(Note note, GHashTable *kernels) {
    msgpack_zone zone;
    yaml_parser_t parser;
    msgpack_zone_init(&zone, MSGPACK_ZONE_CHUNK_SIZE);
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, note.bytes, strnlen((const char *)note.bytes, note.size));
    Node root;
    const bool valid = yaml_next(&parser, &zone, 0, &root) == YAML_GAVE_NODE;
    if (valid)
        read_kernels(&yaml_keys, &root, kernels);
    yaml_parser_delete(&parser);
    msgpack_zone_destroy(&zone);
    return valid;
}

bool metadata_read(const Object *object, Program *program, Diag *diag) {
    g_autoptr(GHashTable) kernels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i].kernel)
            g_hash_table_insert(kernels, program->functions.items[i].name, program->functions.items[i].kernel);
    if (g_hash_table_size(kernels) == 0)
        return true;
    NoteList notes = {0};
    object_notes(object, "AMDGPU", NOTE_MESSAGEPACK, &notes);
    const size_t packed_count = notes.count;
    object_notes(object, "AMD", NOTE_YAML, &notes);
    bool valid = true;
    for (size_t i = 0; valid && i < notes.count; i++)
        valid =
            i < packed_count ? read_messagepack(notes.items[i], program, kernels) : read_yaml(notes.items[i], kernels);
    ARRAY_FREE(&notes);
    return valid || diag_fail(diag, object->at, "the code object is damaged: its metadata note cannot be read");
}
