/* Scalar memory, the data share, buffers, images and flat memory. */
#include "base/bits.h"
#include "isa/encoding/decoder.h"
#include "isa/opcodes/image_address.h"

static bool start_memory(const Decoder *decoder, Format format, unsigned number, Inst *inst) {
    return start_inst(inst, decoder->opcodes[format][number], format, 8);
}

static bool finish_memory(const Decoder *decoder, const Words words, const Codes codes, Inst *inst) {
    inst_lay_out(&decoder->target, inst);
    return bind_operands(decoder, words, codes, inst);
}

/* The first code of the file that holds the data. */
static unsigned data_file(const Decoder *decoder, bool acc) {
    return acc && decoder->has_agpr_data ? CODE_A0 : CODE_V0;
}

/* Offsets count dwords. gfx7 can take one from a second word. */
bool decode_smrd(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t word = words[0];
    if (!start_inst(inst, decoder->opcodes[FORMAT_SMEM][bits(word, 26, 22)], FORMAT_SMEM, 4))
        return false;
    const unsigned offset = bits(word, 7, 0);
    inst->flags = INST_IMMEDIATE_OFFSET;
    if (bit(word, 8)) {
        inst->immediate = 4 * offset;
    } else if (offset == CONSTANT_LITERAL && target_in(&decoder->target, ONLY(GFX7))) {
        inst->literal = words[1];
        inst->immediate = (int32_t)(4 * words[1]);
        inst->size = 8;
    } else {
        inst->flags = INST_SCALAR_ADDRESS;
    }
    const Codes codes = {[ROLE_DST] = bits(word, 21, 15), [ROLE_BASE] = 2 * bits(word, 14, 9), [ROLE_OFFSET] = offset};
    return finish_memory(decoder, words, codes, inst);
}

bool decode_smem(const Decoder *decoder, const Words words, Inst *inst) {
    if (!start_memory(decoder, FORMAT_SMEM, bits(words[0], 25, 18), inst))
        return false;
    const bool since_gfx9 = target_in(&decoder->target, SINCE(GFX9));
    const bool has_immediate = bit(words[0], 17), has_soffset = since_gfx9 && bit(words[0], 14);
    const unsigned data = bits(words[0], 12, 6);
    inst->flags = bit(words[0], 16) * INST_GLC | has_immediate * INST_IMMEDIATE_OFFSET |
                  (has_soffset || !has_immediate) * INST_SCALAR_ADDRESS;
    if (has_immediate)
        inst->immediate = since_gfx9 ? sign_extend(words[1], 21) : (int32_t)bits(words[1], 19, 0);
    if (inst_info(inst)->immediate)
        inst->probe_mode = data;
    const Codes codes = {[ROLE_DST] = data,
                         [ROLE_DATA] = data,
                         [ROLE_BASE] = 2 * bits(words[0], 5, 0),
                         [ROLE_OFFSET] = has_soffset ? bits(words[1], 31, 25) : bits(words[1], 6, 0)};
    return finish_memory(decoder, words, codes, inst);
}

bool decode_data_share(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t control = words[0] >> decoder->is_old; /* gfx8 moved the gds bit and the opcode down by one */
    if (!start_memory(decoder, FORMAT_DS, bits(control, 24, 17), inst))
        return false;
    const unsigned file = data_file(decoder, bit(words[0], 25));
    const unsigned first_field = bits(words[1], 7, 0);
    inst->immediate = bits(words[0], 15, 0);
    const Codes codes = {[ROLE_DST] = file + bits(words[1], 31, 24),
                         [ROLE_ADDRESS] = CODE_V0 + first_field,
                         [ROLE_DATA] = file + (inst_info(inst)->flags & OPF_GWS ? first_field : bits(words[1], 15, 8)),
                         [ROLE_DATA1] = file + bits(words[1], 23, 16)};
    if (bit(control, 16)) {
        inst->flags = INST_GDS;
        return finish_memory(decoder, words, codes, inst);
    }
    use_template(decoder, inst);
    return bind_operands(decoder, words, codes, inst);
}

/* The fields that MUBUF and MTBUF share. */
static bool finish_buffer(const Decoder *decoder, const Words words, Inst *inst) {
    const unsigned data = data_file(decoder, bit(words[1], 23)) + bits(words[1], 15, 8);
    inst->immediate = bits(words[0], 11, 0);
    inst->flags |= bit(words[0], 12) * INST_OFFEN | bit(words[0], 13) * INST_IDXEN | bit(words[0], 14) * INST_GLC;
    if (decoder->is_old)
        inst->flags |= bit(words[0], 15) * INST_ADDR64;
    if (!decoder->has_agpr_data)
        inst->flags |= bit(words[1], 23) * INST_TFE;
    const Codes codes = {[ROLE_DST] = data,
                         [ROLE_ADDRESS] = CODE_V0 + bits(words[1], 7, 0),
                         [ROLE_DATA] = data,
                         [ROLE_BASE] = 4 * bits(words[1], 20, 16),
                         [ROLE_OFFSET] = bits(words[1], 31, 24)};
    return finish_memory(decoder, words, codes, inst);
}

/* Sets INST_LDS where the `lds` bit is set. False if the instruction cannot load to LDS. */
static bool take_lds_bit(const Decoder *decoder, bool lds, Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const Access access = info->access;
    const bool fits =
        access.count == 1 || (access.count >= 3 && !access.flags && target_in(&decoder->target, ONLY(GFX950)));
    inst->flags |= lds * INST_LDS;
    return !lds || info->traits & MOVES_LDS || (info->flags & OPF_LOAD && fits && !(access.flags & ACCESS_D16));
}

bool decode_buffer(const Decoder *decoder, const Words words, Inst *inst) {
    if (!start_memory(decoder, FORMAT_MUBUF, bits(words[0], 24, 18), inst))
        return false;
    inst->flags = (decoder->is_old ? bit(words[1], 22) : bit(words[0], 17)) * INST_SLC |
                  (decoder->has_agpr_data && bit(words[0], 15)) * INST_SCC;
    return take_lds_bit(decoder, bit(words[0], 16), inst) && finish_buffer(decoder, words, inst);
}

bool decode_typed_buffer(const Decoder *decoder, const Words words, Inst *inst) {
    if (!start_memory(decoder, FORMAT_MTBUF, bits(words[0], 18, decoder->is_old ? 16 : 15), inst))
        return false;
    inst->flags = bit(words[1], 22) * INST_SLC | (decoder->has_agpr_data && bit(words[1], 21)) * INST_SCC;
    inst->typed.data_format = bits(words[0], 22, 19);
    inst->typed.number_format = bits(words[0], 25, 23);
    return finish_buffer(decoder, words, inst);
}

bool decode_image(const Decoder *decoder, const Words words, Inst *inst) {
    const uint32_t word = words[0];
    if (!start_memory(decoder, FORMAT_MIMG, bits(word, 24, 18), inst))
        return false;
    inst->flags = bit(word, 13) * INST_GLC | bit(word, 25) * INST_SLC |
                  (decoder->has_agpr_data ? bit(word, 7) * INST_SCC : bit(word, 16) * INST_TFE);
    inst->image.dmask = bits(word, 11, 8);
    inst->image.unorm = bit(word, 12);
    inst->image.da = bit(word, 14);
    *(target_in(&decoder->target, SINCE(GFX9)) ? &inst->image.a16 : &inst->image.r128) = bit(word, 15);
    inst->image.lwe = bit(word, 17);
    inst->image.d16 = !decoder->is_old && bit(words[1], 31);
    const unsigned data = data_file(decoder, bit(word, 16)) + bits(words[1], 15, 8);
    const Codes codes = {[ROLE_DST] = data,
                         [ROLE_ADDRESS] = CODE_V0 + bits(words[1], 7, 0),
                         [ROLE_DATA] = data,
                         [ROLE_BASE] = 4 * bits(words[1], 20, 16),
                         [ROLE_SAMPLER] = 4 * bits(words[1], 25, 21)};
    if (!finish_memory(decoder, words, codes, inst))
        return false;
    image_size_address(inst, 0);
    return true;
}

/* The fields that gfx9 added. Bit 13 is `lds` until gfx940 makes it say whether scratch has a VGPR offset. */
static bool take_segment_fields(const Decoder *decoder, const Words words, Inst *inst) {
    enum { SADDR_OFF = 0x7f };
    const bool is_flat = inst->format == FORMAT_FLAT, since_gfx942 = target_in(&decoder->target, SINCE(GFX942));
    const bool has_saddr = !is_flat && bits(words[1], 22, 16) != SADDR_OFF;
    inst->immediate = is_flat ? (int32_t)bits(words[0], 12, 0) : sign_extend(words[0], 13);
    inst->flags |= has_saddr * INST_SCALAR_ADDRESS | (decoder->has_agpr_data && bit(words[0], 25)) * INST_SCC;
    if (inst->format == FORMAT_SCRATCH && (since_gfx942 ? bit(words[0], 13) : !has_saddr))
        inst->flags |= INST_OFFEN;
    return since_gfx942 || is_flat || take_lds_bit(decoder, bit(words[0], 13), inst);
}

bool decode_flat(const Decoder *decoder, const Words words, Inst *inst) {
    static const Format segments[] = {FORMAT_FLAT, FORMAT_SCRATCH, FORMAT_GLOBAL, FORMAT_NONE};
    if (!start_memory(decoder, segments[bits(words[0], 15, 14)], bits(words[0], 24, 18), inst))
        return false;
    inst->flags = bit(words[0], 16) * INST_GLC | bit(words[0], 17) * INST_SLC;
    if (target_in(&decoder->target, SINCE(GFX9)) && !take_segment_fields(decoder, words, inst))
        return false;
    const unsigned file = data_file(decoder, bit(words[1], 23));
    const Codes codes = {[ROLE_DST] = file + bits(words[1], 31, 24),
                         [ROLE_ADDRESS] = CODE_V0 + bits(words[1], 7, 0),
                         [ROLE_DATA] = file + bits(words[1], 15, 8),
                         [ROLE_BASE] = bits(words[1], 22, 16)};
    return finish_memory(decoder, words, codes, inst);
}
