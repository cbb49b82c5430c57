/* What a wave starts with, against "Initial Kernel Execution State" in LLVM's AMDGPUUsage. */
#include <string.h>

#include "sim/launch/launch.h"
#include "tests/support/suite.h"

enum { VGPRS = 8 };

typedef struct Started {
    Wave wave;
    Workgroup group;
    Lanes vector[2 * VGPRS];
    LaneMask unset[2 * VGPRS];
} Started;

/* `keys` is JSON with ' for ". */
static Launch *load(const char *program, const char *mcpu, const char *keys) {
    g_autofree char *text = g_strdup_printf("{'program': '%s', %s}", program, keys);
    Diag diag;
    Launch *launch =
        launch_load(scratch_file("launch.json", g_strdelimit(text, "'", '"')), &(ReadOptions){mcpu}, NULL, &diag);
    ck_assert_msg(launch, "%s", diag.text);
    return launch;
}

static Launch *load_kernel(const char *mcpu, const char *directives, const char *keys) {
    g_autofree char *text = g_strdup_printf(
        ".text\n.globl k\n.p2align 8\n.type k,@function\nk: s_endpgm\n.rodata\n.p2align 6\n"
        ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 32\n%s\n.end_amdhsa_kernel\n",
        directives);
    return load(scratch_file("k.s", text), mcpu, keys);
}

static void start(const Dispatch *dispatch, uint32_t x, uint32_t y, unsigned index, Started *started) {
    *started = (Started){
        .wave = {.vector = started->vector, .vector_unset = started->unset, .group = &started->group, .index = index},
        .group = {dispatch, {x, y}}};
    memset(started->wave.scalar_unset, 0xff, sizeof started->wave.scalar_unset);
    memset(started->unset, 0xff, sizeof started->unset);
    dispatch_start_wave(dispatch, &started->wave, VGPRS);
}

static uint64_t peek(const Launch *launch, uint64_t address, size_t size) {
    uint64_t value = 0;
    ck_assert(space_read(launch->space, address, &value, size));
    return value;
}

START_TEST(every_user_and_system_sgpr_is_in_its_place) {
    g_autoptr(Launch) launch = load_kernel(
        "gfx803",
        ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_user_sgpr_dispatch_ptr 1\n.amdhsa_user_sgpr_queue_ptr 1\n"
        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_user_sgpr_dispatch_id 1\n.amdhsa_user_sgpr_flat_scratch_init "
        "1\n"
        ".amdhsa_user_sgpr_private_segment_size 1\n.amdhsa_private_segment_fixed_size 40\n"
        ".amdhsa_system_sgpr_workgroup_id_y 1\n.amdhsa_system_sgpr_workgroup_info 1\n"
        ".amdhsa_system_sgpr_private_segment_wavefront_offset 1\n.amdhsa_float_round_mode_32 2\n.amdhsa_ieee_mode 0",
        "'grid': [640, 4], 'workgroup': 128, 'stack': 8, 'launches': [{}, {'args': [{'u8': 1}, {'u32': 77}]}]");
    Started started;
    start(&launch->dispatches.items[1], 4, 3, 0, &started);
    const Wave *wave = &started.wave;
    ck_assert_uint_eq(wave->scalar[0], SCRATCH_ADDRESS);
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 4) + 2, 8), 2 | 128 << 16 | 1ull << 32 | 1ull << 48);
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 4) + 12, 8), 640 | 4ull << 32);
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 4) + 40, 8), wave_pair(wave, 8));
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 6) + 0x40, 4), SHARED_APERTURE);
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 6) + 0x44, 4), PRIVATE_APERTURE);
    ck_assert_uint_eq(peek(launch, wave_pair(wave, 8), 8), 1 | 77ull << 32);
    ck_assert_mem_eq(&wave->scalar[10], ((uint32_t[]){1, 0, 0, 48, 48, 4, 3, 0x80000002, 0}), 9 * 4);
    ck_assert(!wave->scalar_unset[18] && wave->scalar_unset[19] && !started.unset[0] && started.unset[1]);
    ck_assert_uint_eq(wave->scalar[REG_MODE], 2 | 0xc0 | MODE_DX10_CLAMP);
}
END_TEST

START_TEST(preloaded_arguments_skip_the_prologue) {
    g_autoptr(Launch) launch =
        load_kernel("gfx942",
                    ".amdhsa_accum_offset 8\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_kernarg_size 12\n"
                    ".amdhsa_user_sgpr_kernarg_preload_length 2\n.amdhsa_user_sgpr_kernarg_preload_offset "
                    "1\n.amdhsa_uses_dynamic_stack 1",
                    "'workgroups': 9, 'workgroup': 64, 'args': [{'i32': [5, 6, -7]}]");
    const Dispatch *dispatch = launch->dispatches.items;
    Started started;
    start(dispatch, 8, 0, 0, &started);
    ck_assert_mem_eq(&started.wave.scalar[2], ((int32_t[]){6, -7, 8}), 3 * 4);
    ck_assert_uint_eq(wave_pair(&started.wave, REG_FLAT_SCRATCH), SCRATCH_ADDRESS);
    ck_assert_uint_eq(dispatch->entry_address, dispatch->entry->address + 256);
    ck_assert_uint_eq(dispatch->scratch_bytes, 16384);
}
END_TEST

static bool lanes_have_their_ids(const Started *started, bool packed, const uint32_t size[3]) {
    bool right = true;
    FOR_EACH_LANE (lane) {
        const uint32_t item = started->wave.index * WAVE_LANES + lane, live = item < size[0] * size[1] * size[2];
        const uint32_t x = item % size[0], y = item / size[0] % size[1], z = item / size[0] / size[1];
        const Lanes *v = started->vector;
        right &= (wave_exec(&started->wave) >> lane & 1) == live;
        right &= !live || (packed ? v[0].u32[lane] == (x | y << 10 | z << 20)
                                  : v[0].u32[lane] == x && v[1].u32[lane] == y && v[2].u32[lane] == z);
    }
    return right;
}

START_TEST(work_items_are_numbered_within_their_partial_group) {
    g_autoptr(Launch) launch = load_kernel(_i ? "gfx90a" : "gfx906",
                                           _i ? ".amdhsa_accum_offset 8\n.amdhsa_system_vgpr_workitem_id 2"
                                              : ".amdhsa_system_vgpr_workitem_id 2",
                                           "'grid': 1, 'workgroup': 1");
    Dispatch *dispatch = launch->dispatches.items;
    for (uint32_t x = 1; x <= 1024; x += 1 + x / 16)
        for (uint32_t y = 1; x * y <= 1024; y += 1 + y / 2) {
            const uint32_t z = 1024 / (x * y), size[3] = {x / 2 + 1, y, z};
            memcpy(dispatch->workgroup, (uint32_t[]){x, y, z}, sizeof dispatch->workgroup);
            memcpy(dispatch->grid, (uint32_t[]){x + size[0], y, z}, sizeof dispatch->grid);
            const unsigned waves = dispatch_group_waves(dispatch, (uint32_t[]){1, 0, 0});
            bool right = waves == (size[0] * y * z + 63) / 64;
            for (unsigned index = 0; index < waves; index++) {
                Started started;
                start(dispatch, 1, 0, index, &started);
                right &= lanes_have_their_ids(&started, _i, size);
            }
            ck_assert_msg(right, "workgroup [%u, %u, %u]", x, y, z);
        }
}
END_TEST

static const char *const ways_to_give_arguments[] = {
    "[{'buffer': 'x', 'offset': 8}, {'f32': 2}, {'lds': 30}, {'struct': [{'i16': -2}, {'u64': '0xffffffffffffffff'}]}]",
    "{'tile': {'lds': 30}, 'data': {'buffer': 'x', 'offset': 8}, 'factor': {'f32': '0x40000000'}, 'pair': {'i64': "
    "[65534, -1]}}",
    "[{'u16': 65534, 'at': 16}, {'i64': -1}, {'buffer': 'x', 'offset': 8, 'at': 0}, {'f32': 2}, {'lds': 30}]",
};

START_TEST(explicit_and_hidden_arguments_fill_the_block) {
    g_autofree char *keys = g_strdup_printf("'kernel': 'scale(float*', 'grid': [250, 1], 'workgroup': 100, 'lds': 40,"
                                            "'buffers': {'x': {'type': 'f32', 'count': 4}}, 'args': %s",
                                            ways_to_give_arguments[_i]);
    g_autoptr(Launch) launch = load(source_path("tests/launch/arguments.s"), NULL, keys);
    Started started;
    start(launch->dispatches.items, 0, 0, 0, &started);
    uint32_t block[18];
    ck_assert(space_read(launch->space, wave_pair(&started.wave, 0), block, sizeof block));
    const uint64_t x = launch->regions.items[1]->address + 8;
    const uint32_t wanted[18] = {(uint32_t)x, x >> 32,        0x40000000, 192, 65534,          0, -1, -1,
                                 2,           100 | 50 << 16, 2,          122, SHARED_APERTURE};
    ck_assert_mem_eq(block, wanted, sizeof block);
    ck_assert_uint_eq(launch->dispatches.items->lds_bytes, 222);
}
END_TEST

START_TEST(registers_take_every_form_of_value) {
    g_autoptr(GString) keys = g_string_new(
        "'grid': 200, 'workgroup': 100, 'buffers': {'x': {'type': 'u8', 'count': 40}}, 'registers': {"
        "'S0': -1, 's1': {'f32': 1}, 's[2:3]': {'buffer': 'x'}, 's[4:7]': {'buffer': 'x', 'offset': 4}, 's[8:9]': [1, "
        "'0x2'],"
        "'s10': 'workgroup_id_x', 'exec': '0xff000000ff', 'm0': 3, 'v0': 'workitem_id_x', 'a[2]': 9, 'v[2:3]': [");
    FOR_EACH_LANE (lane)
        g_string_append_printf(keys, "%d%s", -lane, lane < 63 ? ", " : "]}");
    g_autoptr(Launch) launch = load(scratch_file("bare.s", "s_endpgm"), "gfx908", keys->str);
    Started started;
    start(launch->dispatches.items, 1, 0, 1, &started);
    const uint64_t x = launch->regions.items[1]->address;
    const uint32_t wanted[] = {-1, 0x3f800000, (uint32_t)x, x >> 32, (uint32_t)x + 4, x >> 32, 36, 0x27fac, 1, 2, 1};
    ck_assert_mem_eq(started.wave.scalar, wanted, sizeof wanted);
    ck_assert_uint_eq(wave_exec(&started.wave), 0x0f000000ff);
    ck_assert(started.vector[0].u32[5] == 69 && started.vector[VGPRS + 2].u32[63] == 9 &&
              started.wave.scalar[REG_M0] == 3);
    ck_assert(started.vector[2].i32[7] == -7 && started.vector[3].i32[7] == -1 && launch->dispatches.items->bare);
    unsigned vgprs, agprs;
    dispatch_registers_needed(launch->dispatches.items, &vgprs, &agprs);
    ck_assert(vgprs == 4 && agprs == 3);
}
END_TEST

START_TEST(a_pixel_shader_gets_attributes_and_a_texel) {
    g_autoptr(Launch) launch = load(scratch_file("bare.s", "s_endpgm"), "gfx900",
                                    "'stage': 'pixel', 'texel': [1, {'u32': 7}], 'attributes': [[], [5, [1, 2, 3]]], "
                                    "'workgroups': [4, 4], 'only': [[1, 2], 3]");
    const Dispatch *dispatch = launch->dispatches.items;
    const float wanted[24] = {[12] = 5, [14] = 1, [15] = 2, [21] = 3};
    ck_assert(dispatch->pixel && dispatch->lds_bytes == sizeof wanted && dispatch->lds_init.count == sizeof wanted);
    ck_assert_mem_eq(dispatch->lds_init.items, wanted, sizeof wanted);
    ck_assert_mem_eq(dispatch->texel, ((uint32_t[]){0x3f800000, 7, 0, 0}), sizeof dispatch->texel);
    ck_assert_mem_eq(dispatch->only.items, ((uint64_t[]){3, 9}), 2 * sizeof(uint64_t));
}
END_TEST

TEST_SUITE(launch_abi) {
    tcase_add_test(tests, every_user_and_system_sgpr_is_in_its_place);
    tcase_add_test(tests, preloaded_arguments_skip_the_prologue);
    tcase_add_loop_test(tests, work_items_are_numbered_within_their_partial_group, 0, 2);
    tcase_add_loop_test(tests, explicit_and_hidden_arguments_fill_the_block, 0, G_N_ELEMENTS(ways_to_give_arguments));
    tcase_add_test(tests, registers_take_every_form_of_value);
    tcase_add_test(tests, a_pixel_shader_gets_attributes_and_a_texel);
}
