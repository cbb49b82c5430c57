#include <stdio.h>
#include <string.h>

#include "cli/formats/json_layout.h"
#include "cli/formats/json_values.h"

static uint64_t member_number(Member member, const char *owner) {
    uint64_t number = 0;
    memcpy(&number, owner + member.offset, member.size);
    return number;
}

static bool is_present(const JsonField *field, const char *owner) {
    return !field->condition.size || member_number(field->condition, owner);
}

static cJSON *value_of(const JsonField *field, const char *owner);

static cJSON *object_of(const JsonField *fields, const char *owner) {
    cJSON *object = cJSON_CreateObject();
    for (const JsonField *field = fields; field->key; field++)
        if (is_present(field, owner))
            cJSON_AddItemToObjectCS(object, field->key, value_of(field, owner));
    return object;
}

static cJSON *array_of(const JsonField *item, const char *items, size_t count) {
    cJSON *array = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, value_of(item, items + i * item->member.size));
    return array;
}

static cJSON *value_of(const JsonField *field, const char *owner) {
    const void *at = owner + field->member.offset;
    switch (field->type) {
    case FIELD_NAME:
    case FIELD_TEXT: return json_of_text(*(const char *const *)at);
    case FIELD_BOOL: return cJSON_CreateBool(*(const bool *)at);
    case FIELD_NUMBER: return json_of_number(member_number(field->member, owner));
    case FIELD_INT:
        return *(const int *)at < 0 ? cJSON_CreateNumber(*(const int *)at) : json_of_number(*(const int *)at);
    case FIELD_MASK: return json_of_mask(member_number(field->member, owner));
    case FIELD_CHOICE: return json_of_text(field->choices[member_number(field->member, owner)]);
    case FIELD_OBJECT: return object_of(field->inner, at);
    case FIELD_TUPLE: return array_of(field->inner, at, field->member.size / field->inner->member.size);
    case FIELD_LIST: return array_of(field->inner, ((const AnyArray *)at)->items, ((const AnyArray *)at)->count);
    }
    g_assert_not_reached();
}

/* An item a line: that suits grep and diff, and only one is in memory at a time. */
static void print_list(const JsonField *item, const AnyArray *list) {
    putchar('[');
    for (size_t i = 0; i < list->count; i++)
        json_print(i ? ",\n    " : "\n    ", value_of(item, list->items + i * item->member.size));
    fputs(list->count ? "\n  ]" : "]", stdout);
}

void json_report_print(const Report *report, Shard shard) {
    const Document document = {REPORT_VERSION, *report, shard};
    const char *owner = (const char *)&document;
    for (const JsonField *field = document_fields; field->key; field++) {
        if (!is_present(field, owner))
            continue;
        printf("%c\n  \"%s\": ", field == document_fields ? '{' : ',', field->key);
        if (field->type == FIELD_LIST)
            print_list(field->inner, (const AnyArray *)(owner + field->member.offset));
        else
            json_print("", value_of(field, owner));
    }
    puts("\n}");
}
