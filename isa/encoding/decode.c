#include "isa/encoding/decode.h"

#include "isa/encoding/decoder.h"

typedef bool FormatDecoder(const Decoder *decoder, const Words words, Inst *inst);

/* For words that start with two set bits, by the next four: from gfx8 on, and before. */
static FormatDecoder *const long_formats[2][16] = {
    {[0] = decode_smem,
     [1] = decode_export,
     [4] = decode_long_vector,
     [5] = decode_interpolation,
     [6] = decode_data_share,
     [7] = decode_flat,
     [8] = decode_buffer,
     [10] = decode_typed_buffer,
     [12] = decode_image},
    {[0] = decode_smrd,
     [1] = decode_smrd,
     [2] = decode_interpolation,
     [4] = decode_long_vector,
     [6] = decode_data_share,
     [7] = decode_flat,
     [8] = decode_buffer,
     [10] = decode_typed_buffer,
     [12] = decode_image,
     [14] = decode_export},
};

static inline bool decode_words(const Decoder *decoder, const Words words, Inst *inst) {
    if (!bit(words[0], 31))
        return decode_short_vector(decoder, words, inst);
    if (!bit(words[0], 30))
        return decode_scalar(decoder, words, inst);
    FormatDecoder *const decode = long_formats[decoder->is_old][bits(words[0], 29, 26)];
    return decode && decode(decoder, words, inst);
}

static inline void decode_one(const Decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address, Inst *inst) {
    static const Inst blank;
    Words words = {0};
    if (size >= sizeof words)
        memcpy(words, bytes, sizeof words);
    else if (size)
        memcpy(words, bytes, size);
    *inst = blank;
    inst->address = address;
    if (!decode_words(decoder, words, inst) || inst->size > size)
        *inst = (Inst){.address = address, .literal = words[0], .opcode = OP_INVALID, .size = 4};
}

void inst_decode(const Target *target, const uint8_t *bytes, size_t size, uint64_t address, Inst *inst) {
    decode_one(decoder_for(target), bytes, size, address, inst);
}

void code_decode(const Target *target, const uint8_t *bytes, size_t size, uint64_t address, InstList *list) {
    const Decoder *decoder = decoder_for(target);
    for (size_t offset = 0; offset < size;) {
        Inst *inst = ARRAY_PUSH(list);
        decode_one(decoder, bytes + offset, size - offset, address + offset, inst);
        offset += inst->size;
    }
}
