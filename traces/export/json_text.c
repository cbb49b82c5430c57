#include "traces/export/json_text.h"

#include <cJSON.h>

void json_put_digits(GString *out, uint64_t number) {
    unsigned count = 1;
    for (uint64_t tenth = number / 10, power = 1; power <= tenth; power *= 10)
        count++;
    char *digit = json_extend(out, count) + count;
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
}

void json_put_string(GString *out, const char *before, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    cJSON *string = cJSON_CreateStringReference(valid);
    g_autofree char *printed = cJSON_PrintUnformatted(string);
    cJSON_Delete(string);
    json_put(out, before);
    json_put(out, printed);
}
