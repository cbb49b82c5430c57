/* SARIF 2.1.0, which code review and CI services show beside the source. */
#include <stdio.h>
#include <string.h>

#include "cli/formats/json_values.h"
#include "cli/formats/wording.h"
#include "sim/report/filter.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static cJSON *with(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObjectCS(object, key, value);
    return object;
}

static cJSON *object_with(const char *key, cJSON *value) {
    return with(cJSON_CreateObject(), key, value);
}

static cJSON *list_with(cJSON *item) {
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, item);
    return list;
}

/* SARIF reads `[text](0)` as a link. Registers such as v[2:5] stay as they are. */
static cJSON *message_of(const char *text) {
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "](", "] (", 0);
    return object_with("text", json_of_text(plain->str));
}

/* A file under the current folder is named relative to it, which is how services match it to the repository. */
static cJSON *physical_location_of(const char *file, const char *folder) {
    if (g_str_has_prefix(file, folder))
        file += strlen(folder);
    while (g_str_has_prefix(file, "./"))
        file += strlen("./");
    g_autofree char *escaped = g_uri_escape_string(file, "/", FALSE);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(file) ? "file://" : "", escaped, NULL);
    return object_with("artifactLocation", object_with("uri", json_of_text(uri)));
}

static cJSON *location_of(const Finding *finding, const Place *place, const char *folder) {
    cJSON *physical = physical_location_of(finding->file, folder);
    if (place->line) {
        cJSON *region = object_with("startLine", json_of_number(place->line));
        with(physical, "region", with(region, "startColumn", json_of_number(place_column(place))));
    } else {
        with(physical, "address", object_with("absoluteAddress", cJSON_CreateNumber((double)place->address)));
    }
    g_autofree char *text = g_strconcat(place->text ?: "", place->note ? " <- " : NULL, place->note, NULL);
    return with(object_with("physicalLocation", physical), "message", message_of(text));
}

static cJSON *code_flow_of(const Finding *finding, const char *folder) {
    cJSON *steps = cJSON_CreateArray();
    for (size_t i = 0; i < finding_step_count(finding); i++)
        cJSON_AddItemToArray(steps, object_with("location", location_of(finding, finding_step(finding, i), folder)));
    return object_with("threadFlows", list_with(object_with("locations", steps)));
}

static cJSON *finding_message_of(const Finding *finding) {
    g_autoptr(GString) text = g_string_new(finding->message ?: finding->rule);
    g_auto(GStrv) remarks = finding_remarks(finding);
    for (char **remark = remarks; *remark; remark++)
        g_string_append_printf(text, "\n%s", *remark);
    return message_of(text->str);
}

static cJSON *result_of(const Finding *finding, const char *folder) {
    cJSON *location = location_of(finding, &finding->consumer, folder);
    if (finding->function)
        with(location, "logicalLocations", list_with(object_with("name", json_of_text(finding->function))));
    g_autofree char *fingerprint = finding_fingerprint(finding);
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, fingerprint, -1);
    cJSON *result = object_with("ruleId", json_of_text(finding->rule));
    with(result, "level", json_of_text(severity_names[finding->severity]));
    with(result, "message", finding_message_of(finding));
    with(result, "locations", list_with(location));
    if (finding->producer.text) {
        with(result, "relatedLocations", list_with(location_of(finding, &finding->producer, folder)));
        with(result, "codeFlows", list_with(code_flow_of(finding, folder)));
    }
    return with(result, "partialFingerprints", object_with("gcnsim/v1", json_of_text(checksum)));
}

#define WRONG_BUFFER "wrong-buffer"

static cJSON *buffer_result_of(const BufferResult *buffer) {
    g_autofree char *text = buffer_sentence(buffer);
    cJSON *result = with(object_with("ruleId", json_of_text(WRONG_BUFFER)), "level", json_of_text("error"));
    return with(result, "message", message_of(text));
}

static cJSON *rule_of(const char *id, const char *description) {
    return with(object_with("id", json_of_text(id)), "shortDescription", message_of(description));
}

static cJSON *tool_of(const Report *report) {
    cJSON *rules = cJSON_CreateArray();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < report->findings.count; i++) {
        const Finding *finding = &report->findings.items[i];
        if (g_hash_table_add(seen, (void *)finding->rule))
            cJSON_AddItemToArray(rules, rule_of(finding->rule, kind_meanings[finding->kind]));
    }
    if (report_wrong_buffers(report))
        cJSON_AddItemToArray(rules, rule_of(WRONG_BUFFER, "A buffer differs from what the launch file expects."));
    cJSON *driver = with(object_with("name", json_of_text("gcnsim")), "version", json_of_text(GCNSIM_VERSION));
    return object_with("driver", with(driver, "rules", rules));
}

static cJSON *invocation_of(const Report *report, const char *folder) {
    cJSON *notifications = cJSON_CreateArray();
    for (size_t i = 0; i < report->skipped.count; i++) {
        const Skipped *skipped = &report->skipped.items[i];
        g_autofree char *text = skipped_sentence(skipped);
        cJSON *location = object_with("physicalLocation", physical_location_of(skipped->file, folder));
        cJSON *notification = object_with("level", json_of_text(skipped->unsupported_target ? "note" : "error"));
        with(notification, "message", message_of(text));
        cJSON_AddItemToArray(notifications, with(notification, "locations", list_with(location)));
    }
    cJSON *invocation = object_with("executionSuccessful", cJSON_CreateBool(!report_is_partial(report)));
    return with(invocation, "toolExecutionNotifications", notifications);
}

void sarif_report_print(const Report *report) {
    g_autofree char *current = g_get_current_dir();
    g_autofree char *folder = g_strconcat(current, "/", NULL);
    fputs("{\n  \"$schema\": \"" SCHEMA "\",\n  \"version\": \"2.1.0\",\n  \"runs\": [{", stdout);
    json_print("\n    \"tool\": ", tool_of(report));
    json_print(",\n    \"invocations\": ", list_with(invocation_of(report, folder)));
    fputs(",\n    \"results\": [", stdout);
    size_t count = 0;
    for (size_t i = 0; i < report->findings.count; i++)
        json_print(count++ ? ",\n      " : "\n      ", result_of(&report->findings.items[i], folder));
    for (size_t i = 0; i < report->buffers.count; i++)
        if (!report->buffers.items[i].ok)
            json_print(count++ ? ",\n      " : "\n      ", buffer_result_of(&report->buffers.items[i]));
    puts("\n    ]\n  }]\n}");
}
