#include "cli/formats/json_values.h"

#include <float.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

cJSON *json_of_text(const char *text) {
    if (!text)
        return cJSON_CreateNull();
    g_autofree char *repaired = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);
    return cJSON_CreateString(repaired ?: text);
}

cJSON *json_of_mask(uint64_t mask) {
    char digits[sizeof "0xffffffffffffffff"];
    snprintf(digits, sizeof digits, "0x%016" PRIx64, mask);
    return cJSON_CreateString(digits);
}

/* cJSON's own numbers are slow to print, and get an exponent from 10^15 up. */
cJSON *json_of_number(uint64_t number) {
    if (number >> DBL_MANT_DIG)
        return json_of_mask(number);
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return cJSON_CreateRaw(digits);
}

void json_print(const char *before, cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    fputs(before, stdout);
    fputs(text, stdout);
    cJSON_free(text);
    cJSON_Delete(value);
}
