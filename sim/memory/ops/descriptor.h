/* A buffer descriptor, and the formats that it can name. */
#pragma once

#include "sim/memory/transfer.h"

typedef struct BufferFormat {
    uint8_t data, number; /* the hardware's numbers; a `data` of 0 is no format */
    uint16_t selects;     /* three bits for each of x, y, z and w: 0 and 1 are constants, 4 to 7 components */
} BufferFormat;

enum { SELECT_XYZW = 07654 };

typedef struct Descriptor {
    uint64_t base;
    uint32_t stride, records;
    bool swizzles, adds_lane;
    uint8_t element_size, index_stride; /* of a swizzled buffer */
    BufferFormat format;
} Descriptor;

/* From gfx9 on, a swizzled buffer's elements are always dwords. */
static inline Descriptor descriptor_read(const uint32_t words[4], bool has_element_size) {
    return (Descriptor){
        .base = words[0] | (uint64_t)(words[1] & 0xffff) << 32,
        .stride = words[1] >> 16 & 0x3fff,
        .swizzles = words[1] >> 31,
        .records = words[2],
        .format = {.selects = words[3] & 0xfff, .number = words[3] >> 12 & 7, .data = words[3] >> 15 & 15},
        .element_size = has_element_size ? 2 << (words[3] >> 19 & 3) : 4,
        .index_stride = 8 << (words[3] >> 21 & 3),
        .adds_lane = words[3] >> 23 & 1,
    };
}

/* The bytes of one element; 0 where the hardware has no such format. */
unsigned format_size(BufferFormat format);

/* Between an element's dwords and its x, y, z and w: f32 or 32-bit integers, or with `d16`, 16-bit ones. */
void format_unpack(BufferFormat format, bool d16, const Lanes *element, Lanes channels[4]);
void format_pack(BufferFormat format, bool d16, const Lanes channels[4], Lanes *element);
