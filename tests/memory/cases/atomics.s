;;; integers in memory: each lane meets its own dword, which holds i - 32
; mcpu: gfx600 gfx942
; data: i % 64 - 32
    v_mov_b32 v2, 5
    buffer_atomic_smin v2, v1, s[4:7], 0 offen
    buffer_atomic_umin v2, v1, s[4:7], 0 offen offset:256
    buffer_atomic_smax v2, v1, s[4:7], 0 offen offset:512
    buffer_atomic_umax v2, v1, s[4:7], 0 offen offset:768
    buffer_atomic_inc v2, v1, s[4:7], 0 offen offset:1024
    buffer_atomic_dec v2, v1, s[4:7], 0 offen offset:1280
    buffer_atomic_sub v2, v1, s[4:7], 0 offen offset:1536
    buffer_atomic_xor v2, v1, s[4:7], 0 offen offset:1792
; data == [min(x := i % 64 - 32, 5), min(u := x % 2**32, 5), max(x, 5), max(u, 5), 0 if u >= 5 else u + 1, 5 if u == 0 or u > 5 else u - 1, x - 5, x ^ 5][i // 64]

;;; lanes that share an address take turns, lowest first
    v_mov_b32 v2, 0
    v_mov_b32 v4, -1
    v_mov_b32 v5, 0
    v_add_u32 v6, 1, v0
    v_mov_b32 v7, v0
    global_atomic_add_x2 v[8:9], v2, v[4:5], s[0:1] offset:16 glc
    global_atomic_cmpswap v10, v2, v[6:7], s[0:1] glc
    global_atomic_swap v11, v2, v0, s[0:1] offset:4 glc
; v8 == 4 - lane
; v9 == ((5 << 32) + 4 + lane * 0xffffffff) >> 32
; v10 == lane
; v11 == lane - 1 if lane else 1
; data == {0: 64, 1: 63, 4: 4 - 64, 5: 5 + 63}.get(i, i)

;;; floats in memory: f32 flushes subnormals, and the others do not
; mcpu: gfx942
; data: [f32(1), 1, f16(2) << 16 | 1, 0x3f804000, 0, f64(8) >> 32, 0, f64(8) >> 32][i] if i < 8 else 0
    s_mov_b64 exec, 3
    v_mov_b32 v2, 0
    v_mov_b32 v3, 0.5
    v_mov_b32 v4, 0x3c000001
    v_mov_b32 v5, 0x3f803f80
    v_mov_b32 v6, 0
    v_mov_b32 v7, 0xbff00000
    global_atomic_add_f32 v2, v3, s[0:1]
    global_atomic_add_f32 v2, v2, s[0:1] offset:4
    global_atomic_pk_add_f16 v2, v4, s[0:1] offset:8
    global_atomic_pk_add_bf16 v2, v5, s[0:1] offset:12
    global_atomic_add_f64 v2, v[6:7], s[0:1] offset:16
    global_atomic_min_f64 v2, v[6:7], s[0:1] offset:24
; data == [f32(2), 0, f16(4) << 16 | 3, 0x40404080, 0, f64(6) >> 32, 0, f64(-1) >> 32][i] if i < 8 else 0

;;; a float minimum passes over a quiet NaN, quiets a signalling one, and puts -0 first
; mcpu: gfx700
; data: [0x7fc00001, 0x7f800001, 0, f32(-2)][i % 4]
    v_mov_b32 v2, 0x80000000
    buffer_atomic_fmin v2, v1, s[4:7], 0 offen
; data == [0x80000000, 0x7fc00001, 0x80000000, f32(-2)][i % 4] if i < 64 else None

;;; the atomics that only LDS has
; mcpu: gfx700 gfx950
    v_mov_b32 v2, 10
    v_mov_b32 v3, 0x100
    ds_write2st64_b32 v1, v0, v0 offset1:1
    ds_write2st64_b32 v1, v0, v0 offset0:2 offset1:3
    ds_rsub_rtn_u32 v4, v1, v2
    ds_mskor_b32 v1, v2, v3 offset:256
    ds_cmpst_b32 v1, v2, v3 offset:512
    ds_wrap_rtn_b32 v5, v1, v2, v3 offset:768
    ds_wrxchg2st64_rtn_b32 v[6:7], v1, v2, v3 offset1:1
    ds_read2st64_b32 v[8:9], v1 offset0:2 offset1:3
    ds_read2st64_b32 v[10:11], v1 offset1:1
; v4 == lane
; v6 == 10 - lane
; v7 == lane & ~10 | 0x100
; v8 == 0x100 if lane == 10 else lane
; v9 == lane - 10 if lane >= 10 else lane + 0x100
; v11 == 0x100

;;; condxchg writes the dwords whose top bit is set
    v_lshlrev_b32 v2, 3, v0
    v_mov_b32 v4, 0x80000007
    v_mov_b32 v5, 9
    ds_write_b64 v2, v[0:1]
    ds_condxchg32_rtn_b64 v[6:7], v2, v[4:5]
    ds_read_b64 v[8:9], v2
; v6 == lane
; v8 == 7
; v9 == 4 * lane

;;; LDS follows MODE on subnormals
    v_mov_b32 v2, 1
    ds_add_f32 v1, v2
    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
    s_nop 2
    ds_add_rtn_f32 v3, v1, v2
    ds_read_b32 v4, v1
; v3 == 1
; v4 == 0

;;; counting, and a second operand from LDS
    v_and_b32 v2, 12, v1
    ds_add_u32 v2, v0 offset:512
    ds_write_b32 v1, v0
    ds_add_src2_u32 v1 offset:128
    ds_read_b32 v3, v1
; v3 == lane + (sum(range(lane, 64, 4)) if lane < 4 else 0)

;;; append and consume count the active lanes once
    s_movk_i32 m0, 16
    s_mov_b64 exec, 0xff
    ds_append v2 offset:4
    ds_append v3 offset:4
    s_mov_b64 exec, 7
    ds_consume v4 offset:4
    s_mov_b64 exec, -1
    v_mov_b32 v5, 20
    ds_read_b32 v5, v5
; v3 == 8 if lane < 8 else 0
; v4 == 16 if lane < 3 else 0
; v5 == 13
