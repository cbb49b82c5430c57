/* The rule rows, for people and for scripts. `target` picks the rows that hold on it; NULL picks all. */
#pragma once

#include "sim/hazards/rule.h"

/* Whether the row at `index` is the first of its rule that `target` picks. */
bool rule_opens_at(size_t index, const Target *target);

/* One line for each rule. */
void rules_list_print(const Target *target);

/* Each case of a rule, with its targets, sources and example. */
void rule_explanation_print(const char *id, const Target *target);

/* The manual's page. */
void rules_markdown_print(void);

/* An object for each row. `id` may be NULL. */
void rules_json_print(const char *id, const Target *target);
