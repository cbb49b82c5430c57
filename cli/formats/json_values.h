/* cJSON values that keep what they are given. */
#pragma once

#include <cJSON.h>
#include <stdint.h>

/* null for NULL. Bytes that are not UTF-8, as a file's name may have, become U+FFFD. */
cJSON *json_of_text(const char *text);

/* A hexadecimal string from 2^53 up, where a reader's double would round it. */
cJSON *json_of_number(uint64_t number);
cJSON *json_of_mask(uint64_t mask);

/* Prints `before` and the value on one line of standard output, and frees the value. */
void json_print(const char *before, cJSON *value);
