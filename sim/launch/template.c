#include "sim/launch/template.h"

#include "sim/launch/abi.h"
#include "sim/launch/elements.h"
#include "sim/launch/entry.h"

enum { USUAL_WORKGROUP = 256, BUFFER_ELEMENTS = 1 << 16, USUAL_LDS_BYTES = 4096 };

/* What Triton keeps beside a kernel and not in it. */
typedef struct TritonFacts {
    uint32_t warps, lds_bytes;
} TritonFacts;

static bool read_triton_facts(const char *path, TritonFacts *facts, Diag *diag) {
    const char *suffix = strrchr(path, '.');
    g_autofree char *beside = g_strdup_printf("%.*s.json", (int)(suffix ? suffix - path : 0), path);
    g_auto(Json) json = {0};
    if (!suffix || !g_file_test(beside, G_FILE_TEST_IS_REGULAR))
        return true;
    return json_load(&json, beside, diag) &&
           json_u32(&json, json_get(json.root, "num_warps"), 1, MAX_GROUP_WAVES, &facts->warps) &&
           json_u32(&json, json_get(json.root, "shared"), 0, UINT32_MAX, &facts->lds_bytes);
}

/* Relative where the program is in the launch file's folder or below it. */
static char *program_path(const char *path, const char *output) {
    if (!output)
        return g_strdup(path);
    g_autofree char *whole = g_canonicalize_filename(path, NULL), *file = g_canonicalize_filename(output, NULL);
    const size_t folder_length = strrchr(file, '/') + 1 - file;
    return g_strdup(strncmp(whole, file, folder_length) == 0 ? whole + folder_length : whole);
}

static cJSON *object_with(const char *key, cJSON *value) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, key, value);
    return object;
}

static const ElementType *declared_type(const KernelArgument *parameter, const char *opencl_name) {
    const ElementType *type = element_type_from_opencl(opencl_name);
    return type ?: element_type_from_value_type(parameter->value_type);
}

static cJSON *add_buffer(cJSON *buffers, const char *name, const KernelArgument *parameter) {
    const char *pointer = parameter->type_name ?: "";
    g_autofree char *pointee = g_strndup(pointer, strcspn(pointer, "*0123456789"));
    const ElementType *type = declared_type(parameter, pointee);
    cJSON *buffer = cJSON_AddObjectToObject(buffers, name);
    cJSON_AddStringToObject(buffer, "type", type ? type->name : "u32");
    cJSON_AddNumberToObject(buffer, "count", BUFFER_ELEMENTS);
    cJSON_AddItemToObject(buffer, "init", object_with("fill", cJSON_CreateNumber(0)));
    return object_with("buffer", cJSON_CreateString(name));
}

static cJSON *zero_value(const KernelArgument *parameter) {
    const ElementType *type = declared_type(parameter, parameter->type_name);
    if (type && element_bytes(type, 1) == parameter->size)
        return object_with(type->name, cJSON_CreateNumber(0));
    const unsigned width = parameter->size == 8 ? 8 : parameter->size % 4 == 0 ? 4 : parameter->size % 2 == 0 ? 2 : 1;
    g_autofree char *name = g_strdup_printf("u%u", 8 * width);
    g_autofree int *zeros = g_new0(int, parameter->size / width);
    return object_with(name, parameter->size == width ? cJSON_CreateNumber(0)
                                                      : cJSON_CreateIntArray(zeros, parameter->size / width));
}

static void add_arguments(cJSON *root, const Kernel *kernel) {
    cJSON *buffers = cJSON_AddObjectToObject(root, "buffers"), *args = cJSON_AddArrayToObject(root, "args");
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *parameter = &kernel->arguments.items[i];
        if (argument_is_hidden(parameter))
            continue;
        const bool named = parameter->name && !json_get(buffers, parameter->name);
        g_autofree char *name = named ? g_strdup(parameter->name) : g_strdup_printf("arg%zu", i);
        const bool is_buffer = argument_is_buffer(parameter);
        cJSON *argument = is_buffer                    ? add_buffer(buffers, name, parameter)
                          : argument_is_lds(parameter) ? object_with("lds", cJSON_CreateNumber(USUAL_LDS_BYTES))
                                                       : zero_value(parameter);
        if (!is_buffer && parameter->name)
            cJSON_AddStringToObject(argument, "comment", parameter->name);
        cJSON_AddItemToArray(args, argument);
    }
}

static void add_grid(cJSON *root, const Kernel *kernel, const TritonFacts *triton) {
    int size[3] = {kernel ? MIN(kernel->max_workgroup - 1, USUAL_WORKGROUP - 1u) + 1 : WAVE_LANES, 1, 1};
    if (triton->warps)
        size[0] = triton->warps * WAVE_LANES;
    for (int axis = 0; kernel && kernel->required_workgroup[0] && axis < 3; axis++)
        size[axis] = kernel->required_workgroup[axis];
    cJSON_AddItemToObject(root, "workgroups", cJSON_CreateIntArray((const int[]){1, 1, 1}, 3));
    cJSON_AddItemToObject(root, "workgroup", cJSON_CreateIntArray(size, 3));
    if (triton->warps)
        cJSON_AddNumberToObject(root, "lds", triton->lds_bytes);
}

/* A line for each key, buffer and argument; cJSON would give each number one. */
static void append_json(GString *text, const cJSON *node, int depth) {
    if (node->string) {
        cJSON *key = cJSON_CreateString(node->string);
        append_json(text, key, depth);
        cJSON_Delete(key);
        g_string_append(text, ": ");
    }
    if (!node->child) {
        char *printed = cJSON_PrintUnformatted(node);
        g_string_append(text, printed);
        cJSON_free(printed);
        return;
    }
    const bool in_lines = depth == 0 || (depth == 1 && cJSON_IsObject(node->child));
    g_string_append_c(text, cJSON_IsObject(node) ? '{' : '[');
    JSON_FOR_EACH (child, node) {
        if (in_lines)
            g_string_append_printf(text, "\n%*s", 2 * depth + 2, "");
        append_json(text, child, depth + 1);
        g_string_append(text, !child->next ? "" : in_lines ? "," : ", ");
    }
    if (in_lines)
        g_string_append_printf(text, "\n%*s", 2 * depth, "");
    g_string_append_c(text, cJSON_IsObject(node) ? '}' : ']');
}

char *launch_template(const char *path, const ReadOptions *options, const char *function, const char *output,
                      Diag *diag) {
    g_autoptr(Input) input = input_open(path, options, diag);
    g_autoptr(Program) program = input ? entry_find_program(input, function, (Span){path}, diag) : NULL;
    const Function *entry = program ? entry_find(program, function, (Span){path}, diag) : NULL;
    TritonFacts triton = {0};
    if (!entry || !read_triton_facts(path, &triton, diag))
        return NULL;
    if (entry->kernel && entry->kernel->kernarg_bytes > MOST_ARGUMENT_BYTES) {
        diag_fail(diag, (Span){path}, "%s has more than %d bytes of arguments", entry->name, MOST_ARGUMENT_BYTES);
        return NULL;
    }
    g_auto(Json) json = {.root = cJSON_CreateObject()};
    g_autofree char *relative = program_path(path, output);
    cJSON_AddStringToObject(json.root, "program", relative);
    cJSON_AddStringToObject(json.root, "mcpu", target_name(&program->target));
    cJSON_AddStringToObject(json.root, "kernel", entry->name);
    add_grid(json.root, entry->kernel, &triton);
    if (entry->kernel)
        add_arguments(json.root, entry->kernel);
    else
        cJSON_AddObjectToObject(json.root, "registers");
    GString *text = g_string_new(NULL);
    append_json(text, json.root, 0);
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
