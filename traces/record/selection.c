#include "traces/record/selection.h"

#include <string.h>

#include "base/ranges.h"
#include "sim/exec/group.h"

typedef struct Choice {
    bool by_axes;
    uint64_t id[3];
    Range linear_ids;
} Choice;

struct Selection {
    ARRAY(Choice) choices;
};

static bool choice_has(const Choice *choice, const Dispatch *dispatch, uint64_t linear_id) {
    if (!choice->by_axes)
        return linear_id >= choice->linear_ids.first && linear_id <= choice->linear_ids.last;
    uint32_t id[3];
    dispatch_axis_ids(dispatch, linear_id, id);
    return id[0] == choice->id[0] && id[1] == choice->id[1] && id[2] == choice->id[2];
}

static bool is_run(const Choice *choice, const Launch *launch) {
    for (size_t i = 0; i < launch->dispatches.count; i++) {
        const Dispatch *dispatch = &launch->dispatches.items[i];
        for (uint64_t index = 0; index < dispatch_group_count(dispatch); index++)
            if (choice_has(choice, dispatch, dispatch_group_id(dispatch, index)))
                return true;
    }
    return false;
}

static bool choice_parse(const char *text, Choice *choice) {
    *choice = (Choice){.by_axes = text[0] == '(' && g_str_has_suffix(text, ")")};
    if (!choice->by_axes)
        return range_parse(text, &choice->linear_ids);
    g_autofree char *inside = g_strndup(text + 1, strlen(text) - 2);
    g_auto(GStrv) numbers = g_strsplit(inside, ",", 3);
    for (int axis = 0; numbers[axis]; axis++)
        if (!g_ascii_string_to_unsigned(g_strstrip(numbers[axis]), 10, 0, UINT32_MAX, &choice->id[axis], NULL))
            return false;
    return numbers[0];
}

static bool parse_choices(const char *list, const Launch *launch, Selection *selection, Diag *diag) {
    g_auto(GStrv) texts = g_regex_split_simple(",(?![^(]*\\))", list, G_REGEX_RAW, 0); /* commas outside brackets */
    for (char **text = texts; *text; text++) {
        Choice *choice = ARRAY_PUSH(&selection->choices);
        if (!choice_parse(g_strstrip(*text), choice))
            return diag_fail(diag, (Span){0}, "--trace-workgroups takes a list such as 0,8-11,(1,2,0), not '%s'",
                             *text);
        if (!is_run(choice, launch))
            return diag_fail(diag, (Span){0}, "--trace-workgroups: the launch runs no workgroup %s", *text);
    }
    return true;
}

Selection *selection_parse(const char *list, const Launch *launch, Diag *diag) {
    Selection *selection = g_new0(Selection, 1);
    if (!parse_choices(list, launch, selection, diag))
        g_clear_pointer(&selection, selection_free);
    return selection;
}

void selection_free(Selection *selection) {
    if (selection)
        ARRAY_FREE(&selection->choices);
    g_free(selection);
}

bool selection_has(const Selection *selection, const Workgroup *group) {
    const uint64_t linear_id = dispatch_linear_id(group->dispatch, group->id);
    for (size_t i = 0; i < selection->choices.count; i++)
        if (choice_has(&selection->choices.items[i], group->dispatch, linear_id))
            return true;
    return false;
}
