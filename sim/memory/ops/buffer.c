/* MUBUF and MTBUF. */
#include "sim/memory/global.h"
#include "sim/memory/lds/lds.h"
#include "sim/memory/ops/descriptor.h"
#include "sim/memory/ops/ops.h"
#include "sim/memory/scratch.h"

enum { STRIDE_BITS = 14 };

/* One execution of a buffer instruction. */
typedef struct BufferAccess {
    Descriptor buffer;
    uint32_t scalar_offset;
    const Lanes *indices, *offsets; /* NULL where the instruction has none */
    uint32_t immediate;
    bool checks_index, checks_offset;
} BufferAccess;

ALWAYS_INLINE BufferAccess access_of(const Wave *wave, const Transfer *transfer) {
    const Inst *inst = transfer->inst;
    const Lanes *address = &wave->vector[transfer->address.index];
    const bool indexed = inst->flags & INST_IDXEN;
    Descriptor buffer = descriptor_read(&wave->scalar[transfer->base.index], transfer->family < GFX9);
    if (inst->format == FORMAT_MTBUF && buffer.format.data)
        buffer.format = (BufferFormat){inst->typed.data_format, inst->typed.number_format, SELECT_XYZW};
    if (buffer.adds_lane && transfer->family >= GFX8 && !(transfer->access.flags & ACCESS_FORMAT))
        buffer.stride |= buffer.format.data << STRIDE_BITS;
    const bool checks = indexed || !buffer.adds_lane;
    const bool counts_records =
        buffer.stride && (transfer->family == GFX8 ? buffer.swizzles : transfer->family < GFX8 || indexed);
    return (BufferAccess){buffer,
                          transfer_scalar_offset(wave, transfer),
                          indexed ? address : NULL,
                          inst->flags & INST_OFFEN ? address + indexed : NULL,
                          inst->immediate,
                          checks && counts_records,
                          checks && !counts_records};
}

/* Whether it is the scratch descriptor, with a scalar offset that is a whole number of dwords for each lane. */
ALWAYS_INLINE bool is_scratch(const BufferAccess *access, uint32_t *start) {
    const Descriptor *buffer = &access->buffer;
    const uint32_t wave_offset = buffer->base - SCRATCH_ADDRESS + access->scalar_offset;
    *start = (int32_t)wave_offset / WAVE_LANES;
    return buffer->swizzles && buffer->adds_lane && !access->indices && buffer->index_stride == WAVE_LANES &&
           buffer->base - SCRATCH_ADDRESS < SCRATCH_LIMIT * WAVE_LANES && wave_offset % sizeof(Lanes) == 0;
}

static uint32_t lane_index(const BufferAccess *access, unsigned lane) {
    return (access->indices ? access->indices->u32[lane] : 0) + (access->buffer.adds_lane ? lane : 0);
}

static uint32_t swizzled(const Descriptor *buffer, uint32_t index, uint32_t offset) {
    const uint32_t element = buffer->element_size, group = buffer->index_stride;
    return (index / group * buffer->stride + offset / element * element) * group + index % group * element +
           offset % element;
}

/* Each lane's place in the buffer, `extra` bytes into what it moves. */
static void find_places(const BufferAccess *access, uint32_t extra, Lanes *places) {
    const Descriptor *buffer = &access->buffer;
    lanes_add(places, access->offsets ?: &zero_lanes, access->immediate + extra);
    if (buffer->swizzles)
        FOR_EACH_LANE (lane)
            places->u32[lane] = swizzled(buffer, lane_index(access, lane), places->u32[lane]);
    else if (access->indices || buffer->adds_lane)
        FOR_EACH_LANE (lane)
            places->u32[lane] += lane_index(access, lane) * buffer->stride;
}

static LaneMask lanes_in_range(const BufferAccess *access, const Payload *payload, const Lanes *places) {
    const uint32_t records = access->buffer.records;
    if (access->checks_offset)
        return payload_lanes_within(payload, places, records - MIN(records, access->scalar_offset));
    LaneMask inside = ALL_LANES;
    if (access->checks_index)
        FOR_EACH_LANE (lane)
            inside &= ~((LaneMask)(lane_index(access, lane) >= records) << lane);
    return inside;
}

/* Each dword has its own place in a swizzled buffer, and its own range check. */
static void move_by_dword(Wave *wave, const Payload *payload, const BufferAccess *access, LaneMask lanes) {
    Lanes places[MAX_LANE_DWORDS];
    LaneMask inside[MAX_LANE_DWORDS];
    for (unsigned i = 0; i < payload_dwords(payload); i++) { /* first, since a load may overwrite its address */
        find_places(access, 4 * i, &places[i]);
        inside[i] = lanes & lanes_in_range(access, &(Payload){payload->transfer, .size = 4}, &places[i]);
    }
    for (unsigned i = 0; i < payload_dwords(payload); i++) {
        const Payload part = payload_dword(payload, i);
        global_move(wave, &part, access->buffer.base + access->scalar_offset, &places[i], inside[i]);
        payload_miss(&part, lanes & ~inside[i]);
    }
}

/* Returns the lanes that pass the range check whole. */
__attribute__((noinline)) static LaneMask move_in_range(Wave *wave, const Payload *payload, LaneMask lanes) {
    const BufferAccess access = access_of(wave, payload->transfer);
    Lanes places;
    find_places(&access, 0, &places);
    const LaneMask inside = lanes & lanes_in_range(&access, payload, &places);
    const bool divides = payload->size > 4 && payload->motion != MOTION_ATOMIC;
    const bool checks_each = divides && !(payload->transfer->access.flags & ACCESS_FORMAT);
    const bool scattered = divides && access.buffer.swizzles;
    const LaneMask whole = scattered ? 0 : inside;
    LaneMask by_dword = scattered ? inside : 0;
    if (checks_each && inside != lanes)
        by_dword |= lanes & ~inside & lanes_in_range(&access, &(Payload){payload->transfer, .size = 4}, &places);
    if (by_dword)
        move_by_dword(wave, payload, &access, by_dword);
    global_move(wave, payload, access.buffer.base + access.scalar_offset, &places, whole);
    if (lanes != (whole | by_dword))
        payload_miss(payload, lanes & ~(whole | by_dword));
    return inside;
}

/* The usual case: plain byte offsets, and every lane in range. */
ALWAYS_INLINE bool is_raw_and_inside(const BufferAccess *access, const Payload *payload, LaneMask lanes) {
    const Descriptor *buffer = &access->buffer;
    const uint64_t before = (uint64_t)access->scalar_offset + access->immediate;
    return access->checks_offset && access->offsets && !access->indices && !buffer->swizzles &&
           before < buffer->records &&
           !(lanes & ~payload_lanes_within(payload, access->offsets, buffer->records - before));
}

/* Returns the lanes that reach memory. */
ALWAYS_INLINE LaneMask move_in_buffer(Wave *wave, const Payload *payload, const BufferAccess *access, LaneMask lanes) {
    const Transfer *transfer = payload->transfer;
    const Descriptor *buffer = &access->buffer;
    uint32_t start;
    if (is_scratch(access, &start)) {
        scratch_move(wave, payload, start + access->immediate, access->offsets, lanes);
    } else if (!buffer->format.data && !buffer->adds_lane) { /* the descriptor of no buffer */
        payload_miss(payload, lanes);
        return 0;
    } else if (transfer->inst->flags & INST_ADDR64) {
        move_by_pointers(wave, payload, buffer->base + access->scalar_offset + access->immediate,
                         &wave->vector[transfer->address.index], lanes);
    } else if (is_raw_and_inside(access, payload, lanes)) {
        global_move(wave, payload, buffer->base + access->scalar_offset + access->immediate, access->offsets, lanes);
    } else {
        return move_in_range(wave, payload, lanes);
    }
    return lanes;
}

void run_buffer(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    Staging staging;
    Payload payload;
    payload_open(wave, transfer, &payload, &staging);
    const BufferAccess access = access_of(wave, transfer);
    move_in_buffer(wave, &payload, &access, exec);
    payload_close(wave, &payload, exec);
}

static void load_formatted(Wave *wave, const Transfer *transfer, const BufferAccess *access, LaneMask exec) {
    const BufferFormat format = access->buffer.format;
    const bool d16 = transfer->access.flags & ACCESS_D16;
    Staging element = {0}, channels, outside;
    const Payload payload = {transfer, MOTION_LOAD, format_size(format), .result = staging_registers(&element)};
    const LaneMask inside = payload.size ? move_in_buffer(wave, &payload, access, exec) : 0;
    format_unpack(format, d16, element.values, channels.values);
    if (inside != exec) /* no component is read there, but a select of the constant 1 still gives 1 */
        format_unpack((BufferFormat){0, format.number, format.selects}, d16, NULL, outside.values);
    for (unsigned i = 0; i < transfer->access.count; i++) {
        channels.unset[i] = element.unset[0];
        if (inside != exec)
            transfer->mover->merge(&channels.values[i], &outside.values[i], ~inside);
    }
    if (transfer->inst->flags & INST_LDS)
        lds_move_direct(wave, &(Payload){transfer, MOTION_STORE, 4, .data = staging_registers(&channels)});
    else
        transfer_write_components(wave, transfer, staging_registers(&channels), transfer->access.count, d16, exec);
}

/* Channels that the instruction lacks are stored as zero. */
static void store_formatted(Wave *wave, const Transfer *transfer, const BufferAccess *access, LaneMask exec) {
    const bool d16 = transfer->access.flags & ACCESS_D16, packed = d16 && !transfer->unpacked_d16;
    const Registers data = slot_registers(wave, transfer->data);
    Staging channels = {0}, element = {0};
    for (unsigned i = 0; i < transfer->access.count; i++) {
        const unsigned shift = transfer->access.flags & ACCESS_HIGH_HALF || (packed && i % 2) ? 16 : 0;
        FOR_EACH_LANE (lane)
            channels.values[i].u32[lane] = data.values[i >> packed].u32[lane] >> shift;
    }
    format_pack(access->buffer.format, d16, channels.values, element.values);
    const Payload payload = {transfer, MOTION_STORE, format_size(access->buffer.format),
                             .data = staging_registers(&element)};
    for (unsigned i = 0; i < MIN(transfer->data.count, payload_dwords(&payload)); i++)
        element.unset[i] = data.unset[i];
    if (payload.size)
        move_in_buffer(wave, &payload, access, exec);
}

void run_formatted_buffer(Wave *wave, const Op *op) {
    const Transfer *transfer = op->memory.transfer;
    const LaneMask exec = transfer_begin(wave, transfer);
    const BufferAccess access = access_of(wave, transfer);
    (transfer->motion == MOTION_LOAD ? load_formatted : store_formatted)(wave, transfer, &access, exec);
}
