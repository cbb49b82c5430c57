/* Arguments: their values, and their places in a struct or a kernel's argument block. */
#include "base/bits.h"
#include "sim/launch/file/reader.h"

enum { MOST_LDS_BYTES = 1 << 20, DEFAULT_LDS_ALIGNMENT = 16, MODIFIER_KEYS = 3 };

/* Bytes that arguments are being placed in. */
typedef struct Block {
    GByteArray *bytes;
    uint32_t next, alignment;
    uint32_t limit;
    uint32_t *lds_bytes; /* NULL where no `lds` argument can be */
} Block;

const char **argument_key_list(void) {
    static const char *const others[] = {"at", "offset", "comment", "buffer", "lds", "struct"}; /* modifiers first */
    g_autofree const char **types = element_type_names();
    const size_t type_count = g_strv_length((char **)types);
    const char **keys = g_new0(const char *, G_N_ELEMENTS(others) + type_count + 1);
    memcpy(keys, others, sizeof others);
    memcpy(keys + G_N_ELEMENTS(others), types, type_count * sizeof *types);
    return keys;
}

void argument_clear(Argument *argument) {
    g_clear_pointer(&argument->bytes, g_byte_array_unref);
}

static void grow_with_zeros(GByteArray *bytes, size_t size) {
    const size_t before = bytes->len;
    if (size > before)
        memset(g_byte_array_set_size(bytes, size)->data + before, 0, size - before);
}

static Argument argument_of(ArgumentKind kind, size_t size, uint32_t alignment) {
    const Argument argument = {kind, g_byte_array_new(), alignment};
    grow_with_zeros(argument.bytes, size);
    return argument;
}

static bool read_pointer(const LaunchReader *reader, const cJSON *name, const cJSON *offset, Argument *argument) {
    const Launch *launch = reader->launch;
    if (!json_string(&reader->json, name, &(const char *){NULL}))
        return false;
    g_autofree const char **names = g_new0(const char *, launch->buffers.count + 1);
    for (size_t i = 0; i < launch->buffers.count; i++) {
        const Buffer *buffer = &launch->buffers.items[i];
        names[i] = buffer->name;
        if (strcmp(buffer->name, name->valuestring) != 0)
            continue;
        /* A struct is measured before every buffer has its region. */
        const Region *region = buffer->region ?: &(const Region){.size = INT64_MAX};
        uint64_t skipped = 0;
        if (!json_integer(&reader->json, offset, -(int64_t)region->size, region->size, &skipped))
            return false;
        *argument = argument_of(ARGUMENT_BUFFER, sizeof(uint64_t), sizeof(uint64_t));
        argument->extent = region->size - skipped;
        memcpy(argument->bytes->data, &(uint64_t){region->address + skipped}, sizeof(uint64_t));
        return true;
    }
    return json_fail_unknown(&reader->json, name, "buffer", name->valuestring, names);
}

static bool read_numbers(const LaunchReader *reader, const cJSON *value, Argument *argument) {
    const ElementType *type = element_type(value->string, &reader->launch->program->target);
    const bool several = cJSON_IsArray(value);
    if (several && !json_array(&reader->json, value, 1, MOST_ARGUMENT_BYTES / sizeof(uint64_t)))
        return false;
    *argument = argument_of(ARGUMENT_NUMBER, element_bytes(type, several ? cJSON_GetArraySize(value) : 1),
                            element_bytes(type, 1));
    argument->type = type;
    if (several)
        return elements_read(&reader->json, value, type, argument->bytes->data);
    uint64_t bits = 0;
    const bool ok = element_read(&reader->json, value, type, &bits);
    element_set(type, argument->bytes->data, 0, bits);
    return ok;
}

static bool read_value(const LaunchReader *reader, const cJSON *node, Argument *argument) {
    const Json *json = &reader->json;
    const cJSON *value = NULL;
    if (cJSON_IsObject(node) && (!json_object(json, node, reader->argument_keys) ||
                                 !json_one_of(json, node, reader->argument_keys + MODIFIER_KEYS, &value)))
        return false;
    if (!value)
        return json_fail(json, node, "expected an argument such as {\"u32\": 1} or {\"buffer\": \"x\"}");
    const cJSON *offset = json_get(node, "offset");
    if (strcmp(value->string, "buffer") == 0)
        return read_pointer(reader, value, offset, argument);
    if (offset)
        return json_fail(json, offset, "only a buffer has an offset; \"at\" places an argument");
    if (strcmp(value->string, "struct") == 0)
        return read_struct(reader, value, argument);
    if (strcmp(value->string, "lds") != 0)
        return read_numbers(reader, value, argument);
    *argument = argument_of(ARGUMENT_LDS, sizeof(uint32_t), sizeof(uint32_t));
    return json_integer(json, value, 0, MOST_LDS_BYTES, &argument->extent);
}

static bool fail_with_stray_lds(const Json *json, const cJSON *node) {
    return json_fail(json, node, "an \"lds\" pointer can only be an argument of the kernel itself");
}

bool read_argument(const LaunchReader *reader, const cJSON *node, Argument *argument) {
    if (json_get(node, "at"))
        return json_fail(&reader->json, json_get(node, "at"), "only for an item of \"args\" or \"struct\"");
    return read_value(reader, node, argument) &&
           (argument->kind != ARGUMENT_LDS || fail_with_stray_lds(&reader->json, node));
}

/* What the parameter takes, if that is not this argument; else NULL. */
static const char *misfit(const KernelArgument *parameter, const Argument *argument) {
    const bool is_integer = argument->kind == ARGUMENT_NUMBER && !element_is_float(argument->type);
    if (argument_is_buffer(parameter))
        return argument->kind == ARGUMENT_BUFFER || (is_integer && argument->type->bits == 64) ? NULL : "a \"buffer\"";
    if (argument_is_lds(parameter))
        return argument->kind == ARGUMENT_LDS ? NULL : "\"lds\"";
    const ElementType *type = element_type_from_opencl(parameter->type_name);
    if (type && element_bytes(type, 1) == parameter->size && argument->kind != ARGUMENT_STRUCT) {
        const bool suits =
            element_is_float(type) ? argument->type == type : is_integer || argument->kind == ARGUMENT_BUFFER;
        return suits ? NULL : type->name;
    }
    return argument->kind == ARGUMENT_LDS ? "a value" : NULL;
}

static bool check_fit(const Json *json, const cJSON *node, const KernelArgument *parameter, const Argument *argument) {
    const char *wanted = misfit(parameter, argument), *name = parameter->name ?: "";
    const char *given = argument->type                      ? argument->type->name
                        : argument->kind == ARGUMENT_BUFFER ? "a buffer"
                        : argument->kind == ARGUMENT_LDS    ? "LDS"
                                                            : "a struct";
    if (wanted)
        return json_fail(json, node, "the argument %s%sat offset %u takes %s, not %s", name, *name ? " " : "",
                         parameter->offset, wanted, given);
    return argument->bytes->len == parameter->size ||
           json_fail(json, node, "the argument %s%sat offset %u has %u bytes, but %s gives %u", name, *name ? " " : "",
                     parameter->offset, parameter->size, given, argument->bytes->len);
}

/* Puts an argument where its `at` says, else where `parameter` is, else after the last. */
static bool place(const LaunchReader *reader, const cJSON *node, const KernelArgument *parameter, Block *block) {
    const Json *json = &reader->json;
    g_auto(Argument) argument = {0};
    if (!read_value(reader, node, &argument))
        return false;
    const cJSON *at = json_get(node, "at");
    uint32_t offset = parameter ? parameter->offset : ROUND_UP(block->next, argument.alignment);
    if (!json_u32(json, at, 0, MOST_ARGUMENT_BYTES, &offset) ||
        (parameter && !at && !check_fit(json, node, parameter, &argument)))
        return false;
    if ((uint64_t)offset + argument.bytes->len > block->limit)
        return json_fail(json, node, "%u bytes at offset %u pass the end of the arguments, which have %u",
                         argument.bytes->len, offset, block->limit);
    if (argument.kind == ARGUMENT_LDS) {
        if (!block->lds_bytes)
            return fail_with_stray_lds(json, node);
        const uint32_t alignment =
            parameter && parameter->pointee_align ? parameter->pointee_align : DEFAULT_LDS_ALIGNMENT;
        const uint32_t address = ROUND_UP(*block->lds_bytes, MIN(alignment, MOST_LDS_BYTES));
        memcpy(argument.bytes->data, &address, sizeof address);
        *block->lds_bytes = MIN(address + argument.extent, INT32_MAX);
    }
    block->next = offset + argument.bytes->len;
    block->alignment = MAX(block->alignment, argument.alignment);
    grow_with_zeros(block->bytes, block->next);
    memcpy(block->bytes->data + offset, argument.bytes->data, argument.bytes->len);
    return true;
}

bool read_struct(const LaunchReader *reader, const cJSON *list, Argument *argument) {
    *argument = argument_of(ARGUMENT_STRUCT, 0, 1);
    Block block = {argument->bytes, .alignment = 1, .limit = MOST_ARGUMENT_BYTES};
    if (!json_array(&reader->json, list, 1, MOST_ARGUMENT_BYTES))
        return false;
    JSON_FOR_EACH (item, list)
        if (!place(reader, item, NULL, &block))
            return false;
    argument->alignment = block.alignment;
    grow_with_zeros(block.bytes, ROUND_UP(block.bytes->len, block.alignment));
    return true;
}

static bool place_by_name(const LaunchReader *reader, const cJSON *args, const GPtrArray *parameters, Block *block) {
    g_autofree const char **names = g_new0(const char *, parameters->len + 1);
    JSON_FOR_EACH (item, args) {
        const KernelArgument *found = NULL;
        for (unsigned i = 0, named = 0; i < parameters->len && !found; i++) {
            const KernelArgument *parameter = parameters->pdata[i];
            if (parameter->name && strcmp(names[named++] = parameter->name, item->string) == 0)
                found = parameter;
        }
        if (!found && !json_get(item, "at"))
            return names[0] ? json_fail_unknown(&reader->json, item, "argument", item->string, names)
                            : json_fail(&reader->json, item,
                                        "the kernel's metadata names no arguments; give a list, or \"at\"");
        if (!place(reader, item, found, block))
            return false;
    }
    return true;
}

static bool place_in_order(const LaunchReader *reader, const cJSON *args, const GPtrArray *parameters, Block *block) {
    JSON_FOR_EACH (item, args) {
        const KernelArgument *next = NULL;
        for (unsigned i = parameters->len;
             i-- > 0 && ((const KernelArgument *)parameters->pdata[i])->offset >= block->next;)
            next = parameters->pdata[i];
        if (!place(reader, item, json_get(item, "at") ? NULL : next, block))
            return false;
    }
    return true;
}

/* A list that places anything by hand is not held to the metadata's count. Nor is one for a hand-written kernel whose
 * metadata reserves room for arguments and lists none. */
static bool check_count(const Json *json, const cJSON *owner, const cJSON *args, const Function *entry,
                        unsigned wanted) {
    const Kernel *kernel = entry->kernel;
    bool by_hand = !kernel->has_metadata || (!kernel->arguments.count && kernel->kernarg_bytes);
    JSON_FOR_EACH (item, args)
        by_hand |= json_get(item, "at") != NULL;
    const unsigned given = cJSON_GetArraySize(args);
    return by_hand || given == wanted ||
           json_fail(json, args ?: owner, "%s takes %u argument%s, but \"args\" gives %u", entry->name, wanted,
                     wanted == 1 ? "" : "s", given);
}

GByteArray *read_kernel_arguments(const LaunchReader *reader, const cJSON *owner, const cJSON *args,
                                  Dispatch *dispatch) {
    const Json *json = &reader->json;
    const Kernel *kernel = dispatch->entry->kernel;
    if (kernel->kernarg_bytes > MOST_ARGUMENT_BYTES) {
        json_fail(json, owner, "%s has %u bytes of arguments; the limit is %d", dispatch->entry->name,
                  kernel->kernarg_bytes, MOST_ARGUMENT_BYTES);
        return NULL;
    }
    g_autoptr(GPtrArray) parameters = g_ptr_array_new();
    for (size_t i = 0; i < kernel->arguments.count; i++)
        if (!argument_is_hidden(&kernel->arguments.items[i]))
            g_ptr_array_add(parameters, &kernel->arguments.items[i]);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    grow_with_zeros(bytes, kernel->kernarg_bytes);
    Block block = {bytes, .limit = kernel->kernarg_bytes ?: MOST_ARGUMENT_BYTES, .lds_bytes = &dispatch->lds_bytes};
    const bool ok = cJSON_IsObject(args) ? place_by_name(reader, args, parameters, &block)
                                         : json_array(json, args, 0, MOST_ARGUMENT_BYTES) &&
                                               check_count(json, owner, args, dispatch->entry, parameters->len) &&
                                               place_in_order(reader, args, parameters, &block);
    return ok ? g_steal_pointer(&bytes) : NULL;
}
