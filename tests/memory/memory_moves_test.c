/* Footprints, and every memory instruction on every vector path. */
#include <string.h>

#include "isa/encoding/decode.h"
#include "isa/opcodes/names.h"
#include "sim/exec/group.h"
#include "sim/exec/observe.h"
#include "sim/memory/transfer.h"
#include "tests/support/programs.h"
#include "tests/support/suite.h"

enum { BUFFER_BYTES = 4096, BUFFER_SGPR = 0 };

/* One wave of a bare program, with a buffer whose address and descriptor are in s[0:3]. */
typedef struct Rig {
    Launch *launch;
    Code *code;
    Workgroup *group;
    Wave *wave;
    Region *buffer;
    Footprint footprint;
    Observations *observations;
    Report report;
} Rig;

static void point_at_buffer(Rig *rig) {
    const uint32_t descriptor[] = {rig->buffer->address, rig->buffer->address >> 32, BUFFER_BYTES, 0x27fac};
    memcpy(&rig->wave->scalar[BUFFER_SGPR], descriptor, sizeof descriptor);
}

static void rig_start(Rig *rig, const Program *program, VectorPath path, unsigned banks) {
    Diag diag;
    *rig = (Rig){.launch = launch_bare(program, &program->functions.items[0], &diag)};
    rig->buffer = space_add(rig->launch->space, "x", REGION_BUFFER, BUFFER_BYTES, (Span){0}, &diag);
    rig->code = code_create(&rig->launch->dispatches.items[0], path, false);
    rig->group = group_create(rig->code, &rig->footprint);
    rig->group->memory.lds_banks = banks;
    rig->observations = observations_create(&rig->report);
    group_start(rig->group, rig->code, 0, rig->observations);
    rig->wave = rig->group->waves[0];
    point_at_buffer(rig);
}

static void rig_stop(Rig *rig) {
    observations_destroy(rig->observations);
    report_clear(&rig->report);
    group_destroy(rig->group);
    code_destroy(rig->code);
    launch_free(rig->launch);
}

/* v1 is lane * step, modulo `wrap` if that is given. */
static const struct {
    const char *text;
    LaneMask exec;
    unsigned banks, step, wrap;
    unsigned bank_cycles, conflict_cycles, sectors;
} footprints[] = {
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 4, 0, 2, 0, 0},
    {"ds_read_b32 v2, v1", 1, 32, 128, 0, 2, 0, 0}, /* these two are AMD's measurements */
    {"ds_read_b32 v2, v1", 3, 32, 128, 0, 3, 1, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 128, 0, 64, 62, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 132, 0, 2, 0, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 8, 0, 4, 2, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 64, 8, 0, 2, 0, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 16, 4, 0, 4, 0, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 0, 0, 2, 0, 0},
    {"ds_read_b32 v2, v1", ALL_LANES, 32, 128, 256, 4, 2, 0},
    {"ds_read_u8 v2, v1", ALL_LANES, 32, 2, 0, 2, 0, 0},
    {"ds_add_u32 v1, v2", ALL_LANES, 32, 0, 0, 64, 62, 0},
    {"ds_read2_b32 v[2:3], v1 offset1:1", ALL_LANES, 32, 8, 0, 8, 4, 0},
    {"ds_read_b64 v[2:3], v1", ALL_LANES, 32, 8, 0, 4, 0, 0},
    {"ds_write_b128 v1, v[4:7]", ALL_LANES, 32, 16, 0, 8, 0, 0},
    {"ds_write_b128 v1, v[4:7]", ALL_LANES, 32, 32, 0, 16, 8, 0},
    {"ds_read_b32 v2, v1", 0, 32, 4, 0, 0, 0, 0},
    {"global_load_dword v2, v1, s[0:1]", ALL_LANES, 32, 4, 0, 0, 0, 4},
    {"global_load_dword v2, v1, s[0:1] offset:4", ALL_LANES, 32, 4, 0, 0, 0, 5},
    {"global_load_dword v2, v1, s[0:1]", 0x8000000000010005, 32, 4, 0, 0, 0, 3},
    {"global_load_dword v2, v1, s[0:1]", ALL_LANES, 32, 0, 0, 0, 0, 1},
    {"global_load_dword v2, v1, s[0:1]", ALL_LANES, 32, 100, 512, 0, 0, 8}, /* a small table */
    {"global_load_dword v2, v1, s[0:1]", ALL_LANES, 32, 4, 64, 0, 0, 1},
    {"global_load_dword v2, v1, s[0:1]", ALL_LANES, 32, 1 << 12, 1 << 16, 0, 0, 16}, /* four rows of lanes alike */
    {"global_load_dword v2, v1, s[0:1]", 0xf0f0f0f0f0f0f0f0, 32, 1 << 12, 0, 0, 0, 32},
    {"global_store_dword v1, v2, s[0:1]", ALL_LANES, 32, 64, 0, 0, 0, 64},
    {"global_load_dwordx2 v[2:3], v1, s[0:1] offset:60", 7, 32, 128, 0, 0, 0, 6},
    {"buffer_load_dword v2, v1, s[0:3], 0 offen", ALL_LANES, 32, 128, 0, 0, 0, 32},
    {"scratch_load_dwordx2 v[2:3], v1, off", ALL_LANES, 32, 0, 0, 0, 0, 8},
    {"scratch_load_dword v2, v1, off", ALL_LANES, 32, 4, 0, 0, 0, 64},
    {"s_load_dwordx8 s[8:15], s[0:1], 48", 0, 32, 0, 0, 0, 0, 2},
};

START_TEST(a_footprint_has_sectors_and_bank_cycles) {
    Program *program = program_from_text(footprints[_i].text, "gfx900");
    Rig rig;
    rig_start(&rig, program, vector_path_best(), footprints[_i].banks);
    FOR_EACH_LANE (lane)
        rig.wave->vector[1].u32[lane] = lane * footprints[_i].step & (footprints[_i].wrap - 1);
    memcpy(&rig.wave->scalar[REG_EXEC], &footprints[_i].exec, sizeof(LaneMask));
    for (int turn = 0; turn < 3; turn++) { /* the last finds its pattern cached */
        rig.wave->next = rig.code->entry;
        wave_step(rig.wave);
        ck_assert_uint_eq(rig.footprint.bank_cycles, footprints[_i].bank_cycles);
        ck_assert_uint_eq(rig.footprint.conflict_cycles, footprints[_i].conflict_cycles);
        ck_assert_uint_eq(rig.footprint.sector_count, footprints[_i].sectors);
    }
    rig_stop(&rig);
    program_free(program);
}
END_TEST

static LaneMask random_lanes(GRand *random) {
    const LaneMask any = (LaneMask)g_rand_int(random) << 32 | g_rand_int(random);
    const LaneMask choices[] = {
        ALL_LANES, ALL_LANES, UINT16_MAX, ALL_LANES >> any % WAVE_LANES, any | 1, lane_bit(any % WAVE_LANES)};
    return choices[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))];
}

START_TEST(every_path_moves_what_a_plain_loop_does) {
    static const unsigned sizes[] = {1, 2, 4, 8, 12, 16};
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    const Mover *mover = FOR_PATH(MIN((VectorPath)_i, vector_path_best()), &mover);
    for (int round = 0; round < 1000; round++) {
        uint8_t memory[2048], stored[sizeof memory];
        Lanes offsets = {0}, values[MAX_LANE_DWORDS], loaded[MAX_LANE_DWORDS];
        const unsigned size = sizes[round % G_N_ELEMENTS(sizes)];
        const LaneMask lanes = random_lanes(random);
        const Reach reach = {memory, &offsets, lanes,
                             lanes == ALL_LANES || lanes == UINT16_MAX ? g_rand_int(random) % 3 : SPREAD_ANY,
                             lanes == ALL_LANES ? g_rand_int(random) % 3 * 16 : 0};
        for (size_t i = 0; i < sizeof memory; i++)
            memory[i] = stored[i] = ((uint8_t *)values)[i % sizeof values] = g_rand_int(random);
        memcpy(loaded, values, sizeof values);
        FOR_EACH_ACTIVE_LANE (lane, lanes) {
            if (reach.period && lane >= reach.period)
                offsets.u32[lane] = offsets.u32[lane - reach.period];
            else if (reach.spread == SPREAD_ANY || lane % OCTET == 0)
                offsets.u32[lane] = g_rand_int(random) % 1000;
            else
                offsets.u32[lane] = offsets.u32[lane - 1] + size * (reach.spread == SPREAD_RUNS);
            for (unsigned i = 0; 4 * i < size; i++) {
                loaded[i].u32[lane] = 0;
                memcpy(&loaded[i].u32[lane], memory + offsets.u32[lane] + 4 * i, MIN(size, 4));
                memcpy(stored + offsets.u32[lane] + 4 * i, &values[i].u32[lane], MIN(size, 4));
            }
        }
        if (round % 5 < 2) {
            mover->store(values, &reach, size);
            ck_assert_mem_eq(memory, stored, sizeof memory);
        } else {
            mover->load(values, &reach, size);
            ck_assert_mem_eq(values, loaded, sizeof values);
        }
    }
}
END_TEST

static const struct {
    const char *text;
    unsigned size;
} accesses[] = {
    {"global_load_ubyte v1, v1, s[0:1]", 1},
    {"global_store_byte v1, v4, s[0:1]", 1},
    {"global_load_ushort v1, v1, s[0:1]", 2},
    {"global_store_short v1, v4, s[0:1]", 2},
    {"global_load_dword v1, v1, s[0:1]", 4},
    {"global_store_dword v1, v4, s[0:1]", 4},
    {"global_load_dwordx2 v[1:2], v1, s[0:1]", 8},
    {"global_store_dwordx2 v1, v[4:5], s[0:1]", 8},
    {"global_load_dwordx3 v[1:3], v1, s[0:1]", 12},
    {"global_store_dwordx3 v1, v[4:6], s[0:1]", 12},
    {"global_load_dwordx4 v[1:4], v1, s[0:1]", 16},
    {"global_store_dwordx4 v1, v[4:7], s[0:1]", 16},
    {"ds_read_u16 v1, v1", 2},
    {"ds_write_b8 v1, v4", 1},
    {"ds_read_b32 v1, v1", 4},
    {"ds_write_b32 v1, v4", 4},
    {"ds_read2_b32 v[1:2], v1 offset1:1", 8},
    {"ds_write_b64 v1, v[4:5]", 8},
    {"ds_read2_b64 v[1:4], v1 offset1:1", 16},
    {"ds_write_b128 v1, v[4:7]", 16},
};

/* Rows of lanes, which may run on, repeat an address, overlap one another or repeat the first row. */
static void give_random_tile(Lanes *addresses, unsigned size, GRand *random) {
    const unsigned widths[] = {1, 8, 16, 16, 32, 64, g_rand_int_range(random, 2, WAVE_LANES)};
    const unsigned width = widths[g_rand_int(random) % G_N_ELEMENTS(widths)];
    const unsigned step = size * ((g_rand_int(random) % 4 + 1) / 2), start = g_rand_int(random) % 256;
    const unsigned pitch = g_rand_int(random) % 4 ? g_rand_int(random) % (2 * width * size) : 0;
    FOR_EACH_LANE (lane)
        addresses->u32[lane] = (start + lane / width * pitch + lane % width * step) % (BUFFER_BYTES - size);
}

static uint64_t sectors_of(const Rig *rig) {
    uint64_t sectors = 0;
    for (unsigned i = 0; i < rig->footprint.sector_count; i++)
        sectors |= lane_bit(rig->footprint.sectors[i] - rig->buffer->address / SECTOR_BYTES);
    return sectors;
}

static void check_tile(Rig *rig, unsigned size, GRand *random) {
    Wave *wave = rig->wave;
    const Transfer *transfer = rig->code->entry->memory.transfer;
    const bool local = transfer->queue == QUEUE_LDS, stores = transfer->motion == MOTION_STORE;
    uint8_t *memory = local ? rig->group->memory.lds : rig->buffer->bytes, stored[BUFFER_BYTES];
    Lanes *values = &wave->vector[stores ? 4 : 1], wanted[MAX_LANE_DWORDS];
    const LaneMask exec = random_lanes(random);
    for (unsigned i = 0; i < size * WAVE_LANES; i++)
        ((uint8_t *)values)[i] = memory[g_rand_int(random) % BUFFER_BYTES] = g_rand_int(random);
    give_random_tile(&wave->vector[1], size, random);
    memcpy(stored, memory, sizeof stored);
    memcpy(wanted, values, (size + 3) / 4 * sizeof(Lanes));
    uint64_t sectors = 0;
    FOR_EACH_ACTIVE_LANE (lane, exec)
        for (unsigned i = 0, address = wave->vector[1].u32[lane]; 4 * i < size; i++, address += 4) {
            if (stores) {
                memcpy(stored + address, &values[i].u32[lane], MIN(size, 4));
            } else {
                wanted[i].u32[lane] = 0;
                memcpy(&wanted[i].u32[lane], memory + address, MIN(size, 4));
            }
            sectors |= lane_bit(address / SECTOR_BYTES) | lane_bit((address + MIN(size, 4) - 1) / SECTOR_BYTES);
        }
    memcpy(&wave->scalar[REG_EXEC], &exec, sizeof exec);
    wave->next = rig->code->entry;
    wave_step(wave);
    ck_assert(memcmp(memory, stored, sizeof stored) == 0 &&
              memcmp(values, wanted, (size + 3) / 4 * sizeof(Lanes)) == 0);
    ck_assert_uint_eq(sectors_of(rig), local ? 0 : sectors);
}

START_TEST(a_tile_moves_as_its_lanes_would_one_by_one) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    Program *program = program_from_text(accesses[_i].text, "gfx900");
    for (VectorPath path = 0; path <= vector_path_best(); path++) {
        Rig rig;
        rig_start(&rig, program, path, 32);
        for (int round = 0; round < 300; round++)
            check_tile(&rig, accesses[_i].size, random);
        rig_stop(&rig);
    }
    program_free(program);
}
END_TEST

static bool is_memory(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    const bool is_timer = inst->opcode == OP_S_MEMTIME || inst->opcode == OP_S_MEMREALTIME;
    return (info->unit >= UNIT_VMEM || info->unit == UNIT_SMEM || info->flags & OPF_INTERP) && !is_timer;
}

/* Random words that are memory instructions, a few of each opcode. */
static char *random_memory_program(const char *mcpu, GRand *random) {
    Target target;
    Diag diag;
    ck_assert(target_parse(mcpu, &target, (Span){0}, &diag));
    GString *text = g_string_new("main: v_mov_b32 v255, s101\n");
    unsigned counts[OPCODE_COUNT] = {0};
    for (int attempt = 0; attempt < 500000; attempt++) {
        const uint32_t words[] = {g_rand_int(random) | 0xc0000000,
                                  g_rand_int(random) & (attempt % 2 ? 0x1f001f1f : ~0u)};
        Inst inst;
        inst_decode(&target, (const uint8_t *)words, sizeof words, 0, &inst);
        if (is_memory(&inst) && transfer_is_possible(&inst) && counts[inst.opcode]++ < 6)
            g_string_append_printf(text, inst.size == 4 ? ".long %u\n" : ".long %u, %u\n", words[0], words[1]);
    }
    for (Opcode opcode = OP_UNEXPANDED_FLOW + 1; opcode < OPCODE_COUNT; opcode++)
        if (opcode_exists(&target, opcode) && is_memory(&(Inst){.opcode = opcode}))
            ck_assert_msg(counts[opcode], "no %s was drawn", op_table[opcode].name);
    return g_string_free(text, FALSE);
}

/* Addresses of every sort: side by side, scattered, wild, and in the apertures. */
static void give_random_operands(Rig *rig, const Inst *inst, GRand *random) {
    const uint32_t bases[] = {
        0, 0, 0, rig->buffer->address, rig->buffer->address >> 32, SHARED_APERTURE, PRIVATE_APERTURE, -64};
    const uint32_t steps[] = {0, 0, 4, 16, 37, 0x9e3779b9};
    const LaneMask exec = random_lanes(random);
    FOR_EACH_OPERAND (operand, inst)
        for (Reg reg = operand->reg; reg < operand->reg + operand->count; reg++) {
            const uint32_t base = bases[g_rand_int(random) % G_N_ELEMENTS(bases)];
            const uint32_t step = steps[g_rand_int(random) % G_N_ELEMENTS(steps)];
            if (reg < SCALAR_REG_COUNT)
                rig->wave->scalar[reg] = g_rand_boolean(random) ? base : g_rand_int(random);
            else if (reg >= REG_V0)
                FOR_EACH_LANE (lane)
                    rig->wave->vector[vector_index(reg, rig->code->context.vgpr_count)].u32[lane] = base + lane * step;
        }
    memcpy(&rig->wave->scalar[REG_EXEC], &exec, sizeof exec);
    if (g_rand_boolean(random))
        point_at_buffer(rig);
}

/* A digest of the results and footprints of the whole program. */
static char *run_on_path(const Program *program, VectorPath path) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    Rig rig;
    rig_start(&rig, program, path, 32);
    for (const Op *op = rig.code->entry + 1; op->inst->opcode != OP_UNREACHABLE; op++) {
        if (op->inst->opcode == OP_DS_GWS_SEMA_P || op->inst->opcode == OP_DS_GWS_BARRIER)
            continue; /* they would wait */
        give_random_operands(&rig, op->inst, random);
        op->run(rig.wave, op);
        ck_assert_msg(rig.wave->state == WAVE_RUNNING, "%s did not run", inst_info(op->inst)->name);
        const Slot result = op->memory.transfer->result;
        if (op->inst->format != FORMAT_SMEM)
            g_checksum_update(digest, (const uint8_t *)&rig.wave->vector[result.index], result.count * sizeof(Lanes));
        g_checksum_update(digest, (const uint8_t *)rig.footprint.sectors,
                          rig.footprint.sector_count * sizeof(uint64_t));
    }
    g_checksum_update(digest, rig.buffer->bytes, BUFFER_BYTES);
    g_checksum_update(digest, rig.group->memory.lds, rig.group->memory.lds_size);
    rig_stop(&rig);
    return g_strdup(g_checksum_get_string(digest));
}

static const char *const processors[] = {"gfx600", "gfx700", "gfx803", "gfx908", "gfx90a", "gfx950"};

START_TEST(every_opcode_runs_on_any_operands_and_alike_on_every_path) {
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autofree char *text = random_memory_program(processors[_i], random);
    Program *program = program_from_text(text, processors[_i]);
    g_autofree char *baseline = run_on_path(program, PATH_BASELINE);
    for (VectorPath path = PATH_AVX2; path <= vector_path_best(); path++) {
        g_autofree char *digest = run_on_path(program, path);
        ck_assert_str_eq(digest, baseline);
    }
    program_free(program);
}
END_TEST

TEST_SUITE(memory_moves) {
    tcase_add_loop_test(tests, a_footprint_has_sectors_and_bank_cycles, 0, G_N_ELEMENTS(footprints));
    tcase_add_loop_test(tests, every_path_moves_what_a_plain_loop_does, 0, PATH_COUNT);
    tcase_add_loop_test(tests, a_tile_moves_as_its_lanes_would_one_by_one, 0, G_N_ELEMENTS(accesses));
    tcase_add_loop_test(tests, every_opcode_runs_on_any_operands_and_alike_on_every_path, 0, G_N_ELEMENTS(processors));
}
