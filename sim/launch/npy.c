#include "sim/launch/npy.h"

#include <stdio.h>

#define MAGIC "\x93NUMPY"

enum { MAGIC_BYTES = 6, LENGTH_AT = 8, SHORTEST_FILE = 12, HEADER_ALIGNMENT = 64 };

bool npy_recognise(GBytes *file) {
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    return size >= MAGIC_BYTES && memcmp(data, MAGIC, MAGIC_BYTES) == 0;
}

static size_t item_bytes(const ElementType *type) {
    return element_bytes(type, 1);
}

static bool holds(const char *dtype, const ElementType *type) {
    if (type->numpy)
        return strcmp(dtype, type->numpy) == 0 || (strcmp(dtype, "b1") == 0 && type->bits == 8);
    return strchr(type->bits == 8  ? "uVf"
                  : type->bits > 8 ? "uV"
                                   : "u",
                  dtype[0]) &&
           g_ascii_strtoull(dtype + 1, NULL, 10) == item_bytes(type);
}

/* What is wrong with the header, or NULL. */
static char *check_header(const char *header, uint64_t data_bytes, const ElementType **type) {
    const char *descr = strstr(header, "'descr':"), *shape = strstr(header, "'shape': (");
    char order, dtype[8];
    if (!descr || !shape || sscanf(descr, "'descr': '%c%7[^']", &order, dtype) != 2)
        return g_strdup("its .npy header does not describe an array of numbers");
    if (order == '>')
        return g_strdup("it is big-endian");
    if (strstr(header, "'fortran_order': True"))
        return g_strdup("it is in Fortran order; save numpy.ascontiguousarray(array)");
    if (!*type && !(*type = element_type_from_numpy(dtype)))
        return g_strdup_printf("its dtype %c%s is no buffer type; give \"type\"", order, dtype);
    if (!holds(dtype, *type))
        return g_strdup_printf("its dtype is %c%s, but the buffer's type is %s", order, dtype, (*type)->name);
    uint64_t bytes = item_bytes(*type);
    char *at = strchr(shape, '(');
    while (g_ascii_isdigit(*(at += strspn(at, "(, "))))
        bytes *= g_ascii_strtoull(at, &at, 10);
    return bytes == data_bytes ? NULL : g_strdup("its size is not what its .npy header says");
}

GBytes *npy_read(GBytes *file, const ElementType **type, char **error) {
    size_t size, length = 0;
    const char *data = g_bytes_get_data(file, &size);
    const size_t length_bytes = size >= SHORTEST_FILE && data[MAGIC_BYTES] == 1 ? 2 : 4,
                 start = LENGTH_AT + length_bytes;
    if (size >= SHORTEST_FILE)
        memcpy(&length, data + LENGTH_AT, length_bytes);
    if (start + length > size) {
        *error = g_strdup("it ends inside its .npy header");
        return NULL;
    }
    g_autofree char *header = g_strndup(data + start, length);
    *error = check_header(header, size - start - length, type);
    return *error ? NULL : g_bytes_new_from_bytes(file, start + length, size - start - length);
}

GBytes *npy_write(const ElementType *type, const uint8_t *bytes, size_t size) {
    GString *file = g_string_new_len(MAGIC "\1\0\0\0", LENGTH_AT + 2);
    const char *dtype = type->numpy ?: type->bits == 16 ? "u2" : "u1";
    g_string_append_printf(file, "{'descr': '<%s', 'fortran_order': False, 'shape': (%zu,), }", dtype,
                           size / item_bytes(type));
    g_string_append_printf(file, "%*s\n", (int)(HEADER_ALIGNMENT - 1 - file->len % HEADER_ALIGNMENT), "");
    file->str[LENGTH_AT] = (char)(file->len - LENGTH_AT - 2);
    return g_string_free_to_bytes(g_string_append_len(file, (const char *)bytes, size));
}
