;;; the range check is by dword, counts the scalar offset, and is no finding
; mcpu: gfx700 gfx803 gfx942
; kernel:
    s_movk_i32 s6, 104
    v_lshlrev_b32 v2, 4, v0
    buffer_load_dwordx4 v[4:7], v2, s[4:7], 0 offen
    buffer_load_dword v8, v1, s[4:7], 64 offen offset:8
    s_waitcnt vmcnt(0)
    v_mov_b32 v10, -1
    v_mov_b32 v11, -1
    buffer_store_dwordx2 v[10:11], off, s[4:7], 0 offset:100
; v5 == 4 * lane + 1 if lane <= 6 else 0
; v6 == 4 * lane + 2 if lane < 6 else 0
; v8 == lane + 18 if lane < 8 else 0
; data == -1 if i == 25 else i

;;; a descriptor that is too long reaches outside the buffer
; kernel:
    s_mov_b32 s6, -1
    buffer_load_dword v2, v1, s[4:7], 0 offen offset:1792
    buffer_load_dword v3, v1, s[4:7], 0 offen offset:1796   ; expect: global-bounds lanes=0x8000000000000000

;;; a descriptor with no data format is no buffer
    s_mov_b32 s7, 0
    v_mov_b32 v2, -1
    buffer_load_dword v2, v1, s[4:7], 0 offen
; v2 == 0

;;; a structured buffer is checked by index
; mcpu: gfx600 gfx900
    s_or_b32 s5, s5, 12 << 16
    s_mov_b32 s6, 10
    v_mov_b32 v2, v0
    v_mov_b32 v3, 4
    buffer_load_dword v4, v[2:3], s[4:7], 0 idxen offen offset:4
; v4 == 3 * lane + 2 if lane < 10 else 0

;;; gfx8 counts its size in bytes
; mcpu: gfx803
    s_or_b32 s5, s5, 12 << 16
    s_mov_b32 s6, 24
    buffer_load_dword v4, v0, s[4:7], 0 idxen offset:4
; v4 == 3 * lane + 1 if lane < 2 else 0

;;; swizzled, in groups of 8 records of two dwords
    s_or_b32 s5, s5, 0x80080000
    buffer_load_dwordx2 v[2:3], v0, s[4:7], 0 idxen
    s_mov_b32 s7, 1 << 23                   ; the lane is the index
    buffer_load_dword v4, off, s[4:7], 4 offset:4
; v2 == lane // 8 * 16 + lane % 8
; v3 == lane // 8 * 16 + lane % 8 + 8
; v4 == lane // 8 * 16 + lane % 8 + 9

;;; the scalar offset may be worked out from other state
; data: 0x04030201
    s_mov_b64 vcc, 0
    buffer_load_ubyte v2, off, s[4:7], src_vccz
; v2 == 2

;;; addr64
; mcpu: gfx600
    s_mov_b32 s6, 0
    v_mov_b32 v2, 0
    buffer_load_dword v3, v[1:2], s[4:7], 8 addr64 offset:4
; v3 == lane + 3

;;; accesses at disjoint offsets may change places
    buffer_load_dword v2, v1, s[4:7], 0 offen offset:256
    buffer_store_dword v1, v1, s[4:7], 0 offen
    buffer_load_dword v3, v1, s[4:7], 0 offen offset:256
; v2 == lane + 64
; v3 == lane + 64

;;; accesses that overlap may not
    buffer_load_dword v2, v1, s[4:7], 0 offen offset:128
    buffer_store_dword v1, v1, s[4:7], 0 offen
    buffer_load_dword v3, v1, s[4:7], 0 offen offset:128
; v2 == lane + 32
; v3 == 4 * (lane + 32) if lane < 32 else lane + 32

;;; number formats
; data: 0x80ff7f33
    tbuffer_load_format_xyzw v[2:5], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8_8_8, BUF_NUM_FORMAT_UNORM] offen
    tbuffer_load_format_xyzw v[6:9], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8_8_8, BUF_NUM_FORMAT_SNORM] offen
    tbuffer_load_format_xy v[10:11], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_16_16, BUF_NUM_FORMAT_SINT] offen
    tbuffer_load_format_xy v[12:13], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_16_16, BUF_NUM_FORMAT_SSCALED] offen
    tbuffer_load_format_xyzw v[14:17], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_2_10_10_10, BUF_NUM_FORMAT_UINT] offen
    tbuffer_load_format_d16_xyz v[18:19], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8_8_8, BUF_NUM_FORMAT_USCALED] offen
; v2 == f32(0.2)
; v4 == f32(1)
; v7 == f32(1)
; v9 == f32(-1)
; v11 == 0xffff80ff
; v13 == f32(0x80ff - 0x10000)
; v14 == 0x333
; v17 == 2
; v18 == f16(0x7f) << 16 | f16(0x33)
; v19 == f16(0xff)

;;; small floats, and the descriptor's selects
; data: f16(1.5) >> 4 | f16(3) >> 4 << 11 | f16(0.25) >> 5 << 22
    s_mov_b32 s7, 6 << 15 | 7 << 12 | 01456 ; 10_11_11 floats, as z, y, x, 1
    s_movk_i32 s6, 128
    buffer_load_format_xyzw v[2:5], v1, s[4:7], 0 offen
; v2 == f32(0.25) if lane < 32 else 0
; v3 == f32(3) if lane < 32 else 0
; v4 == f32(1.5) if lane < 32 else 0
; v5 == f32(1)

;;; a formatted store rounds and clamps
; mcpu: gfx600 gfx90a
    v_mov_b32 v2, 0.5
    v_mov_b32 v3, 2.0
    v_mov_b32 v4, -4.0
    v_mov_b32 v5, 0x7fc00000
    tbuffer_store_format_xyzw v[2:5], off, s[4:7], 0 format:[BUF_DATA_FORMAT_8_8_8_8, BUF_NUM_FORMAT_UNORM]
    tbuffer_store_format_xyzw v[2:5], off, s[4:7], 4 format:[BUF_DATA_FORMAT_8_8_8_8, BUF_NUM_FORMAT_SNORM]
    tbuffer_store_format_xy v[2:3], off, s[4:7], 8 format:[BUF_DATA_FORMAT_16_16, BUF_NUM_FORMAT_FLOAT]
; data == {0: 0x0000ff80, 1: 0x00817f40, 2: f16(2) << 16 | f16(0.5)}.get(i, i)

;;; d16 takes a register for each component on early gfx8
; mcpu: gfx803
; data: f32(i)
    tbuffer_load_format_d16_xy v[2:3], v1, s[4:7], 0 format:[BUF_DATA_FORMAT_32_32, BUF_NUM_FORMAT_FLOAT] offen
; v3 == f16(lane + 1)

;;; tfe adds a status
    v_mov_b32 v3, -1
    buffer_load_dword v[2:3], v1, s[4:7], 0 offen tfe
; v2 == lane
; v3 == 0

;;; a load to LDS writes zeros for lanes out of range, and a store takes them back
    v_mov_b32 v2, -1
    ds_write_b32 v1, v2 offset:264
    s_waitcnt lgkmcnt(0)
    s_movk_i32 m0, 256
    s_movk_i32 s6, 128
    buffer_load_dword v1, s[4:7], 0 offen offset:8 lds
    s_waitcnt vmcnt(0)
    ds_read_b32 v3, v1 offset:264
    s_mov_b64 exec, 2
    buffer_store_lds_dword s[4:7], 0 offset:8 lds
; v3 == lane + 2 if lane < 30 else 0
; data == 3 if i == 2 else i

;;; three dwords to LDS take the room of four
; mcpu: gfx950
    s_mov_b32 m0, 0
    v_lshlrev_b32 v2, 4, v0
    global_load_lds_dwordx3 v1, s[0:1]
    s_waitcnt vmcnt(0)
    ds_read_b128 v[4:7], v2
; v6 == lane + 2
; v7 == 0
