#include "sim/launch/file/reader.h"
#include "tests/support/suite.h"

static void assert_same_names(const cJSON *listed, const char *const *known) {
    JSON_FOR_EACH (item, listed) {
        const char *name = item->string ?: item->valuestring;
        ck_assert_msg(g_strv_contains(known, name), "the reader does not know %s", name);
    }
    ck_assert_uint_eq(cJSON_GetArraySize(listed), g_strv_length((char **)known));
}

static const cJSON *properties_of(const Json *schema, const char *name) {
    return json_get(json_get(json_get(schema->root, "$defs"), name), "properties");
}

START_TEST(the_schema_lists_what_the_reader_takes) {
    Diag diag;
    g_auto(Json) schema = {0};
    ck_assert_msg(json_load(&schema, source_path("configs/launch.schema.json"), &diag), "%s", diag.text);
    g_autofree const char **argument_keys = argument_key_list(), **type_names = element_type_names();
    assert_same_names(json_get(schema.root, "properties"), launch_keys);
    assert_same_names(properties_of(&schema, "dispatch"), dispatch_keys);
    assert_same_names(properties_of(&schema, "buffer"), buffer_keys);
    assert_same_names(properties_of(&schema, "init"), init_keys);
    assert_same_names(properties_of(&schema, "expect"), expect_keys);
    assert_same_names(properties_of(&schema, "argument"), argument_keys);
    assert_same_names(json_get(json_get(properties_of(&schema, "buffer"), "type"), "enum"), type_names);
}
END_TEST

TEST_SUITE(launch_schema) {
    tcase_add_test(tests, the_schema_lists_what_the_reader_takes);
}
