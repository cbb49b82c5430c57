#include "base/ranges.h"

bool whole_number_parse(const char *text, uint64_t *number) {
    const bool hexadecimal = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(text + 2 * hexadecimal, hexadecimal ? 16 : 10, 0, UINT64_MAX, number, NULL);
}

static bool read_number(char *text, uint64_t least, uint64_t *number) {
    return g_ascii_string_to_unsigned(g_strstrip(text), 10, least, UINT64_MAX, number, NULL);
}

bool range_parse(const char *text, Range *range) {
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    if (!ends[0] || !read_number(ends[0], 0, &range->first))
        return false;
    range->last = ends[1] ? UINT64_MAX : range->first;
    return !ends[1] || !*ends[1] || read_number(ends[1], range->first, &range->last);
}

bool ranges_parse(const char *text, RangeList *list) {
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++)
        if (!range_parse(*item, ARRAY_PUSH(list)))
            return false;
    return items[0] != NULL;
}

bool ranges_have(const RangeList *list, uint64_t number) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].first <= number && number <= list->items[i].last)
            return true;
    return false;
}
