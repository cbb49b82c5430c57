/* After the run: comparing buffers with what was expected, and saving them. */
#include "base/bits.h"
#include "base/files.h"
#include "base/parallel.h"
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

enum { SLICE_ELEMENTS = 512 * BLOCK_ELEMENTS }; /* what a thread compares at a time */

typedef struct Tally {
    uint64_t wrong_count, first_wrong;
} Tally;

typedef struct Comparison {
    const Buffer *buffer;
    CountWrongFloats *count_wrong;
    Tally *tallies; /* for each slice */
} Comparison;

/* What is wanted of the block that starts with this element. */
static const uint8_t *wanted_block(const Buffer *buffer, uint64_t first) {
    const Expectation *expect = &buffer->expect;
    const uint8_t *all = expect->wanted ? g_bytes_get_data(expect->wanted, NULL) : buffer->region->bytes;
    return all + (expect->repeats ? 0 : element_bytes(buffer->type, first));
}

static void compare_slice(size_t slice, G_GNUC_UNUSED unsigned thread, void *context) {
    const Comparison *comparison = context;
    const Buffer *buffer = comparison->buffer;
    const ElementType *type = buffer->type;
    const Expectation *expect = &buffer->expect;
    Tally *tally = &comparison->tallies[slice];
    const uint64_t end = MIN(buffer->count, (slice + 1) * SLICE_ELEMENTS);
    for (uint64_t first = slice * SLICE_ELEMENTS; first < end; first += BLOCK_ELEMENTS) {
        const size_t count = MIN(end - first, BLOCK_ELEMENTS);
        const uint8_t *got = buffer->region->bytes + element_bytes(type, first), *wanted = wanted_block(buffer, first);
        if (!expect->finite && memcmp(got, wanted, element_bytes(type, count)) == 0)
            continue;
        const size_t wrong = comparison->count_wrong(type, got, wanted, count, expect);
        if (wrong && !tally->wrong_count) {
            size_t index = 0;
            while (!comparison->count_wrong(type, got, wanted, index + 1, expect))
                index++;
            tally->first_wrong = first + index;
        }
        tally->wrong_count += wrong;
    }
}

static void describe_first_wrong(const Buffer *buffer, uint64_t index, BufferResult *result) {
    const ElementType *type = buffer->type;
    const uint8_t *wanted = wanted_block(buffer, index - index % BLOCK_ELEMENTS);
    result->ok = false;
    result->first_wrong = index;
    result->got = element_text(type, element_get(type, buffer->region->bytes, index));
    result->wanted = buffer->expect.wanted ? element_text(type, element_get(type, wanted, index % BLOCK_ELEMENTS))
                                           : g_strdup("a finite value");
}

static BufferResult compare(const Buffer *buffer, unsigned threads) {
    const VectorPath path = vector_path_best();
    const size_t slices = DIVIDE_UP(buffer->count, SLICE_ELEMENTS);
    g_autofree Tally *tallies = g_new0(Tally, slices);
    Comparison comparison = {
        buffer, element_is_float(buffer->type) ? FOR_PATH(path, count_wrong_floats) : count_wrong_integers, tallies};
    parallel_for(slices, threads, compare_slice, &comparison);
    BufferResult result = {.name = g_strdup(buffer->name), .ok = true};
    for (size_t i = 0; i < slices; i++) {
        if (result.ok && tallies[i].wrong_count)
            describe_first_wrong(buffer, tallies[i].first_wrong, &result);
        result.wrong_count += tallies[i].wrong_count;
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

bool launch_finish(const Launch *launch, unsigned threads, Report *report, Diag *diag) {
    if (report->interrupted)
        return true; /* half-made results are neither wrong nor worth an older file */
    for (size_t i = 0; i < launch->buffers.count; i++) {
        const Buffer *buffer = &launch->buffers.items[i];
        if (buffer->expect.wanted || buffer->expect.finite)
            *ARRAY_PUSH(&report->buffers) = compare(buffer, threads);
    }
    for (size_t i = 0; i < launch->buffers.count; i++)
        if (launch->buffers.items[i].save && !save(&launch->buffers.items[i], diag))
            return false;
    return true;
}
