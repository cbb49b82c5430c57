/* What a launch file gives a pixel shader: its texel, and its attributes in LDS. */
#include "sim/launch/file/reader.h"

enum { CHANNELS = 4, ATTRIBUTE_DWORDS = 12, MOST_ATTRIBUTES = 64 };

/* A number as f32, or an argument of up to four bytes. */
static bool read_dword(const LaunchReader *reader, const cJSON *node, uint32_t *dword) {
    g_auto(Argument) argument = {0};
    uint64_t bits = 0;
    if (cJSON_IsObject(node) ? !read_argument(reader, node, &argument)
                             : !element_read(&reader->json, node, element_type_from_opencl("float"), &bits))
        return false;
    if (argument.bytes && argument.bytes->len > sizeof *dword)
        return json_fail(&reader->json, node, "%u bytes do not fit in a channel of 4", argument.bytes->len);
    if (argument.bytes)
        memcpy(&bits, argument.bytes->data, argument.bytes->len);
    *dword = (uint32_t)bits;
    return true;
}

bool read_texel(const LaunchReader *reader, const cJSON *texel, Dispatch *dispatch) {
    uint32_t *next = dispatch->texel;
    if (!json_array(&reader->json, texel, 1, CHANNELS))
        return false;
    JSON_FOR_EACH (channel, texel)
        if (!read_dword(reader, channel, next++))
            return false;
    return true;
}

/* LDS holds P0 and P10 of each channel in turn, and then the four P20. */
static bool read_attribute(const LaunchReader *reader, const cJSON *attribute, uint32_t dwords[ATTRIBUTE_DWORDS]) {
    if (!json_array(&reader->json, attribute, 0, CHANNELS))
        return false;
    unsigned index = 0;
    JSON_FOR_EACH (channel, attribute) {
        const bool ok = !cJSON_IsArray(channel)
                            ? read_dword(reader, channel, &dwords[2 * index])
                            : json_array(&reader->json, channel, 3, 3) &&
                                  read_dword(reader, channel->child, &dwords[2 * index]) &&
                                  read_dword(reader, channel->child->next, &dwords[2 * index + 1]) &&
                                  read_dword(reader, channel->child->next->next, &dwords[2 * CHANNELS + index]);
        if (!ok)
            return false;
        index++;
    }
    return true;
}

static void add_to_lds(Dispatch *dispatch, const void *bytes, size_t size) {
    ARRAY_APPEND(&dispatch->lds_init, bytes, size);
    dispatch->lds_bytes = MAX(dispatch->lds_bytes, dispatch->lds_init.count);
}

bool read_lds_contents(const LaunchReader *reader, const cJSON *attributes, const cJSON *lds_init, Dispatch *dispatch) {
    if (attributes && lds_init)
        return json_fail(&reader->json, lds_init, "cannot be given together with \"attributes\"");
    g_auto(Argument) contents = {0};
    if (!json_array(&reader->json, attributes, 0, MOST_ATTRIBUTES) ||
        (lds_init && !read_struct(reader, lds_init, &contents)))
        return false;
    if (lds_init)
        add_to_lds(dispatch, contents.bytes->data, contents.bytes->len);
    JSON_FOR_EACH (attribute, attributes) {
        uint32_t dwords[ATTRIBUTE_DWORDS] = {0};
        if (!read_attribute(reader, attribute, dwords))
            return false;
        add_to_lds(dispatch, dwords, sizeof dwords);
    }
    return true;
}
