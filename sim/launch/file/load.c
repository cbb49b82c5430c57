/* The top of a launch file: its program, its machine and its list of dispatches. */
#include "base/files.h"
#include "base/intern.h"
#include "sim/launch/entry.h"
#include "sim/launch/file/reader.h"

enum { MOST_DISPATCHES = 1024, KEYS_OF_THE_FILE_ALONE = 6 };

const char *const launch_keys[] = {"$schema",    "program",  "mcpu", "machine",    "buffers",   "launches",
                                   "comment",    "kernel",   "grid", "workgroups", "workgroup", "args",
                                   "lds",        "stack",    "only", "registers",  "stage",     "texel",
                                   "attributes", "lds_init", NULL};
const char *const *const dispatch_keys = launch_keys + KEYS_OF_THE_FILE_ALONE;

char *read_path(const LaunchReader *reader, const cJSON *node) {
    const char *path = NULL;
    if (!json_string(&reader->json, node, &path) || !(*path || json_fail(&reader->json, node, "the path is empty")))
        return NULL;
    g_autofree char *folder = g_path_get_dirname(reader->json.path);
    const bool as_given = g_path_is_absolute(path) || (strcmp(folder, ".") == 0 && strcmp(path, "-") != 0);
    return as_given ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

GBytes *read_named_file(const LaunchReader *reader, const cJSON *node, const char *path) {
    static const char mark[] = "error: ";
    Diag inner;
    GBytes *bytes = file_read(path, &inner);
    const char *cause = bytes ? NULL : g_strrstr(inner.text, mark);
    if (!bytes)
        json_fail(&reader->json, node, "%s: %s", path, cause ? cause + strlen(mark) : "cannot open");
    return bytes;
}

static Program *program_in(const char *path, GBytes *bytes, const ReadOptions *options, const char *glob, Span at,
                           Diag *diag) {
    g_autoptr(Input) input = input_from_bytes(path, bytes, options, diag);
    return input ? entry_find_program(input, glob, at, diag) : NULL;
}

static Launch *take_program(Launch *launch, Program *program) {
    if (launch)
        launch->borrows_program = false;
    else
        program_free(program);
    return launch;
}

/* The first dispatch's kernel picks the program, where the file holds several. */
static Launch *read_program(const LaunchReader *reader, const cJSON *first, const ReadOptions *given) {
    const Json *json = &reader->json;
    const cJSON *name = json_require(json, json->root, "program"), *mcpu = json_get(json->root, "mcpu");
    ReadOptions options = *given;
    const char *glob;
    Span at;
    if (!name || !json_string(json, mcpu, given->mcpu ? &(const char *){NULL} : &options.mcpu) ||
        (mcpu && !target_parse(mcpu->valuestring, &(Target){0}, json_span(json, mcpu), json->diag)) ||
        !read_kernel_name(reader, first, &glob, &at))
        return NULL;
    g_autofree char *path = read_path(reader, name);
    g_autoptr(GBytes) bytes = path ? read_named_file(reader, name, path) : NULL;
    Program *program = bytes ? program_in(path, bytes, &options, glob, at, json->diag) : NULL;
    const Function *entry = program ? entry_find(program, glob, at, json->diag) : NULL;
    return take_program(entry ? launch_create(program, !entry->kernel, json->diag) : NULL, program);
}

/* A bare name is one of the installed machines, unless such a file lies beside the launch file. */
static bool read_machine(const LaunchReader *reader, const cJSON *machine) {
    if (!machine)
        return true;
    g_autofree char *path = read_path(reader, machine);
    if (!path)
        return false;
    const bool is_path = strchr(machine->valuestring, '/') || g_file_test(path, G_FILE_TEST_IS_REGULAR);
    reader->launch->machine = is_path ? g_canonicalize_filename(path, NULL) : g_strdup(machine->valuestring);
    return true;
}

static bool read_launch(LaunchReader *reader, const ReadOptions *options) {
    const Json *json = &reader->json;
    const cJSON *launches = json_get(json->root, "launches");
    if (json_get(json->root, "num_warps"))
        return json_fail(json, json->root,
                         "this is Triton's metadata; `gcnsim init` on the kernel beside it writes a launch file");
    if (!json_object(json, json->root, launch_keys) || !json_array(json, launches, 1, MOST_DISPATCHES))
        return false;
    JSON_FOR_EACH (item, launches)
        if (!json_object(json, item, dispatch_keys))
            return false;
    if (!reader->launch)
        reader->launch = read_program(reader, launches ? launches->child : json->root, options);
    if (!reader->launch || !read_machine(reader, json_get(json->root, "machine")) ||
        !read_buffers(reader, json_get(json->root, "buffers")))
        return false;
    JSON_FOR_EACH (item, launches)
        if (!read_dispatch(reader, item))
            return false;
    return launches || read_dispatch(reader, json->root);
}

/* Takes `begun`, which is NULL, or a launch that has its program and nothing else. */
static Launch *load_launch_file(const char *path, GBytes *bytes, const ReadOptions *options, const char *function,
                                Launch *begun, Diag *diag) {
    g_autofree const char **type_names = element_type_names(), **argument_keys = argument_key_list();
    LaunchReader reader = {
        .launch = begun, .default_kernel = function, .type_names = type_names, .argument_keys = argument_keys};
    if (!json_from_bytes(&reader.json, path, bytes, diag) || !read_launch(&reader, options))
        g_clear_pointer(&reader.launch, launch_free);
    json_clear(&reader.json);
    if (reader.launch) {
        reader.launch->origin.path = intern(path);
        reader.launch->origin.function = intern(function);
        reader.launch->origin.text = g_bytes_ref(bytes);
    }
    return reader.launch;
}

bool launch_rewind(Launch *launch, Diag *diag) {
    const char *path = launch->origin.path;
    Launch *begun = launch_create(launch->program, launch->dispatches.items[0].bare, diag);
    g_autoptr(Launch) fresh =
        begun ? load_launch_file(path, launch->origin.text, NULL, launch->origin.function, begun, diag) : NULL;
    for (size_t i = 0; fresh && i < launch->regions.count; i++) {
        const Region *region = launch->regions.items[i];
        if (fresh->regions.items[i]->size != region->size)
            return diag_fail(diag, (Span){path}, "the file of buffer %s changed during the run", region->name);
        memcpy(region->bytes, fresh->regions.items[i]->bytes, region->size);
    }
    return fresh;
}

/* Standard input and pipes have no suffix to go by, but no program starts with a brace. */
static bool is_launch_file(const char *path, GBytes *bytes) {
    size_t size, at = 0;
    const char *text = g_bytes_get_data(bytes, &size), *suffix = strrchr(path, '.');
    while (at < size && text[at] && strchr(" \t\r\n\xef\xbb\xbf", text[at]))
        at++;
    return (suffix && g_ascii_strcasecmp(suffix, ".json") == 0) || (at < size && text[at] == '{');
}

Launch *launch_load(const char *path, const ReadOptions *options, const char *function, Diag *diag) {
    g_autoptr(GBytes) bytes = file_read(path, diag);
    if (!bytes)
        return NULL;
    if (is_launch_file(path, bytes))
        return load_launch_file(path, bytes, options, function, NULL, diag);
    Program *program = program_in(path, bytes, options, function, (Span){path}, diag);
    const Function *entry = program ? entry_find(program, function, (Span){path}, diag) : NULL;
    return take_program(entry ? launch_bare(program, entry, diag) : NULL, program);
}
