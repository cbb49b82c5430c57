#include <string.h>

#include "base/json.h"
#include "tests/support/suite.h"

static bool read_example(const char *text, uint64_t *count, Diag *diag) {
    static const char *const keys[] = {"count", "workgroup", "args", "stage", NULL};
    static const char *const stages[] = {"compute", "pixel", NULL};
    g_auto(Json) json = {0};
    return json_parse(&json, "a.json", text, diag) && json_object(&json, json.root, keys) &&
           json_array(&json, json_get(json.root, "workgroup"), 1, 3) &&
           json_choice(&json, json_get(json.root, "stage"), stages, &(unsigned){0}) &&
           json_require(&json, json.root, "count") &&
           json_integer(&json, json_get(json.root, "count"), -5, UINT64_MAX, count);
}

static const struct {
    const char *text, *message;
} faults[] = {
    {" \n", "a.json: error: not valid JSON: the file is empty"},
    {"{\n\"count\": 1\n", "a.json:2: error: not valid JSON: it ends before"},
    {"{\n\"count\": 1,\n}\n", "a.json:3: error: not valid JSON at `}`: is there a comma"},
    {"{\n\"count\": 1\n\"args\": 2}", "a.json:3: error: not valid JSON at `\"args\": 2}`: is a comma"},
    {"{\n// why\n}", "a.json:2: error: not valid JSON at `// why`: JSON has no comments"},
    {"{}\n{}", "a.json:2: error: not valid JSON"},
    {"[]", "a.json:1: error: expected an object, not a list"},
    {"{\"args\": [{\"a\\\"[\": [1,\r\n2]}],\r\n\"arguments\": 1}",
     "a.json:3: error: unknown key \"arguments\"; the nearest is \"args\""},
    {"{\"args\": {\"a\": 1,\n\"a\": 2}}", "a.json:2: error: \"a\": given twice, first on line 1"},
    {"{\"workgroup\": [1, 2, 3, 4]}", "\"workgroup\": expected at most 3 items, not 4"},
    {"{\"stage\": \"Pixle\"}", "unknown stage \"Pixle\"; the nearest is \"pixel\""},
    {"{}", "the key \"count\" is missing"},
    {"{\"count\": 1.5}", "1.5 is not a whole number"},
    {"{\"count\": -6}", "-6 is out of range"},
    {"{\"count\": 9007199254740993}", "write this one as a string"},
    {"{\"count\": \"0x10000000000000000\"}", "not a whole number of at most 64 bits"},
    {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested more than 64 deep"},
};

START_TEST(a_fault_is_named_with_its_line) {
    Diag diag;
    ck_assert(!read_example(faults[_i].text, &(uint64_t){0}, &diag));
    ck_assert_msg(strstr(diag.text, faults[_i].message), "%s", diag.text);
}
END_TEST

static const struct {
    const char *text;
    uint64_t count;
} integers[] = {
    {"{\"count\": 1e3}", 1000}, {"{\"count\": \"-5\"}", -5}, {"{\"count\": \"0XFFFFFFFFFFFFFFFF\"}", UINT64_MAX}};

START_TEST(integers_may_be_strings) {
    Diag diag;
    uint64_t count = 0;
    ck_assert(read_example(integers[_i].text, &count, &diag));
    ck_assert_uint_eq(count, integers[_i].count);
}
END_TEST

TEST_SUITE(json) {
    tcase_add_loop_test(tests, a_fault_is_named_with_its_line, 0, G_N_ELEMENTS(faults));
    tcase_add_loop_test(tests, integers_may_be_strings, 0, G_N_ELEMENTS(integers));
}
