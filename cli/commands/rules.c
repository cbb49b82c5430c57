#include "cli/commands.h"
#include "cli/formats/rule_text.h"
#include "cli/usage/usage.h"

static const char *find_rule(const char *name, const Target *target, Diag *diag) {
    g_autoptr(GPtrArray) ids = rule_ids();
    g_ptr_array_add(ids, NULL);
    unsigned chosen;
    if (!name_choose("rule", name, (const char *const *)ids->pdata, &chosen, diag))
        return NULL;
    const char *id = ids->pdata[chosen];
    const Rule *rule;
    FOR_EACH_RULE (rule, index)
        if (g_str_equal(rule->id, id) && rule_opens_at(index, target))
            return id;
    diag_fail(diag, (Span){0}, "%s does not hold on %s; leave out --mcpu to see where it does", id,
              target_name(target));
    return NULL;
}

ExitStatus command_rules(const Options *options) {
    Diag diag;
    Target chosen;
    const Target *target = options->read.mcpu ? &chosen : NULL;
    const char *id = options->files[0];
    if ((target && !target_parse(options->read.mcpu, &chosen, (Span){0}, &diag)) ||
        (id && !(id = find_rule(id, target, &diag))))
        return fail_with(&diag);
    if (options->format == REPORT_SARIF || (options->markdown && (id || target || options->format != REPORT_TEXT)))
        return fail_saying((Span){0}, options->markdown ? "--markdown prints every rule, and takes nothing else"
                                                        : "rules are printed as text or json, not as sarif");
    if (options->markdown)
        rules_markdown_print();
    else if (options->format == REPORT_JSON)
        rules_json_print(id, target);
    else if (id)
        rule_explanation_print(id, target);
    else
        rules_list_print(target);
    return EXIT_CLEAN;
}
