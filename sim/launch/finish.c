/* After the run: comparing buffers with what was expected, and saving them. */
#include "base/files.h"
#include "sim/launch/buffer.h"
#include "sim/launch/npy.h"

static size_t count_wrong_integers(const ElementType *type, const uint8_t *got, const uint8_t *wanted, size_t count,
                                   const Expectation *expect) {
    const bool is_signed = type->class == ELEMENT_SIGNED;
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const uint64_t a = element_get(type, got, i), b = element_get(type, wanted, i);
        const uint64_t distance = (is_signed ? (int64_t)a < (int64_t)b : a < b) ? b - a : a - b;
        wrong += (double)distance > expect->atol + expect->rtol * (is_signed ? fabs((double)(int64_t)b) : (double)b);
    }
    return wrong;
}

static BufferResult compare(const Buffer *buffer) {
    const ElementType *type = buffer->type;
    const Expectation *expect = &buffer->expect;
    const VectorPath path = vector_path_best();
    CountWrongFloats *count_wrong = element_is_float(type) ? FOR_PATH(path, count_wrong_floats) : count_wrong_integers;
    const uint8_t *all_wanted = expect->wanted ? g_bytes_get_data(expect->wanted, NULL) : buffer->region->bytes;
    BufferResult result = {.name = g_strdup(buffer->name), .ok = true};
    for (uint64_t first = 0; first < buffer->count; first += BLOCK_ELEMENTS) {
        const size_t count = MIN(buffer->count - first, BLOCK_ELEMENTS), offset = element_bytes(type, first);
        const uint8_t *got = buffer->region->bytes + offset, *wanted = all_wanted + (expect->repeats ? 0 : offset);
        if (!expect->finite && memcmp(got, wanted, element_bytes(type, count)) == 0)
            continue;
        result.wrong_count += count_wrong(type, got, wanted, count, expect);
        if (!result.ok || !result.wrong_count)
            continue;
        size_t index = 0;
        while (!count_wrong(type, got, wanted, index + 1, expect))
            index++;
        result.ok = false;
        result.first_wrong = first + index;
        result.got = element_text(type, element_get(type, got, index));
        result.wanted =
            expect->wanted ? element_text(type, element_get(type, wanted, index)) : g_strdup("a finite value");
    }
    return result;
}

static bool save(const Buffer *buffer, Diag *diag) {
    const Region *region = buffer->region;
    if (!g_str_has_suffix(buffer->save, ".npy"))
        return file_write(buffer->save, region->bytes, region->size, diag);
    g_autoptr(GBytes) file = npy_write(buffer->type, region->bytes, region->size);
    return file_write(buffer->save, g_bytes_get_data(file, NULL), g_bytes_get_size(file), diag);
}

bool launch_finish(const Launch *launch, Report *report, Diag *diag) {
    if (report->interrupted)
        return true; /* half-made results are neither wrong nor worth an older file */
    for (size_t i = 0; i < launch->buffers.count; i++) {
        const Buffer *buffer = &launch->buffers.items[i];
        if (buffer->expect.wanted || buffer->expect.finite)
            *ARRAY_PUSH(&report->buffers) = compare(buffer);
    }
    for (size_t i = 0; i < launch->buffers.count; i++)
        if (launch->buffers.items[i].save && !save(&launch->buffers.items[i], diag))
            return false;
    return true;
}
