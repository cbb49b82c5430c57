#include "sim/timing/machine.h"

#include <string.h>

#include "base/intern.h"
#include "base/json.h"

static const struct {
    size_t offset;
    uint32_t least, most;
} figures[] = {
#define FIGURE(figure, least, most) {offsetof(Machine, figure), least, most},
#include "sim/timing/figures.def"
#undef FIGURE
};

static const char *const figure_names[] = {
#define FIGURE(figure, least, most) #figure,
#include "sim/timing/figures.def"
#undef FIGURE
    NULL};

enum { FIGURE_COUNT = G_N_ELEMENTS(figures) };

static const char *const bases[] = {"measured", "vendor", "assumed"};

static const BuiltInMachine *built_in_named(const char *name) {
    for (const BuiltInMachine *machine = built_in_machines; machine->name; machine++) {
        const size_t length = strlen(machine->name);
        if (g_ascii_strncasecmp(name, machine->name, length) == 0 &&
            (!name[length] || strcmp(name + length, ".json") == 0))
            return machine;
    }
    return NULL;
}

/* The processor's own part, or else the oldest of its family. */
static const BuiltInMachine *built_in_for(const Target *target) {
    const BuiltInMachine *best = NULL;
    for (const BuiltInMachine *machine = built_in_machines; machine->name; machine++) {
        Target made_of;
        Diag unused;
        if (!target_parse(machine->mcpu, &made_of, (Span){0}, &unused))
            continue;
        if (made_of.processor == target->processor)
            return machine;
        if (made_of.processor->family == target->processor->family && (!best || strcmp(machine->mcpu, best->mcpu) < 0))
            best = machine;
    }
    return best;
}

static char *built_in_names(void) {
    GString *names = g_string_new(NULL);
    for (const BuiltInMachine *machine = built_in_machines; machine->name; machine++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", machine->name);
    return g_string_free(names, FALSE);
}

static bool read_machine(const Json *json, Machine *machine);

static bool read_built_in(const BuiltInMachine *built_in, Machine *machine, Diag *diag) {
    g_auto(Json) json = {0};
    return json_parse(&json, built_in->name, built_in->text, diag) && read_machine(&json, machine);
}

static bool read_base(const Json *json, const cJSON *node, Machine *machine) {
    const char *name = NULL;
    if (!json_string(json, node, &name))
        return false;
    if (built_in_named(name))
        return read_built_in(built_in_named(name), machine, json->diag);
    g_autofree char *names = built_in_names();
    return json_fail(json, node, "no machine is called \"%s\"; there are %s", name, names);
}

static bool read_figure(const Json *json, size_t index, bool required, Machine *machine) {
    const char *name = figure_names[index];
    const cJSON *node = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        const cJSON *here = json_get(json_get(json->root, bases[i]), name);
        if (here && node)
            return json_fail(json, here, "this figure is also on line %d", node->valueint);
        node = here ?: node;
    }
    if (!node && required)
        return json_fail(json, json->root, "\"%s\" is missing: give it, or a \"base\" machine to take it from", name);
    uint32_t *value = (uint32_t *)((char *)machine + figures[index].offset);
    if (!json_u32(json, node, figures[index].least, figures[index].most, value))
        return false;
    const bool is_size =
        g_str_has_suffix(name, "_line_bytes") || g_str_has_suffix(name, "_banks") || g_str_has_prefix(name, "window");
    return !is_size || !(*value & (*value - 1)) || json_fail(json, node, "must be a power of two");
}

static bool read_machine(const Json *json, Machine *machine) {
    static const char *const keys[] = {"name", "mcpu", "note", "base", "measured", "vendor", "assumed", NULL};
    const cJSON *base = json_get(json->root, "base");
    const char *name = json->path;
    JSON_FOR_EACH (node, json->root)
        if (node->string && g_strv_contains(figure_names, node->string))
            return json_fail(json, node, "a figure goes under \"measured\", \"vendor\" or \"assumed\"");
    if (!json_object(json, json->root, keys) || !json_string(json, json_get(json->root, "name"), &name) ||
        (base && !read_base(json, base, machine)))
        return false;
    machine->name = intern(name);
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
        if (!json_object(json, json_get(json->root, bases[i]), figure_names))
            return false;
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (!read_figure(json, i, !base, machine))
            return false;
    return true;
}

bool machine_load(const char *name, const Target *target, Machine *machine, Diag *diag) {
    *machine = (Machine){0};
    if (!name)
        return read_built_in(built_in_for(target), machine, diag);
    const bool is_file = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    if (!is_file && built_in_named(name))
        return read_built_in(built_in_named(name), machine, diag);
    if (!is_file) {
        g_autofree char *names = built_in_names();
        return diag_fail(diag, (Span){name}, "no such machine file, and no built-in machine of that name; there are %s",
                         names);
    }
    g_auto(Json) json = {0};
    return json_load(&json, name, diag) && read_machine(&json, machine);
}
