;;; widths and pairs
; mcpu: gfx700 gfx942
    v_lshlrev_b32 v2, 4, v0
    buffer_load_dwordx4 v[4:7], v2, s[4:7], 0 offen
    s_waitcnt vmcnt(0)
    ds_write_b128 v2, v[4:7]
    ds_read_b96 v[8:10], v2
    ds_read2_b64 v[12:15], v2 offset0:1 offset1:0
    v_mov_b32 v3, 32
    ds_read_b128 v[16:19], v3
    ds_read_i8 v20, v1 offset:512
    ds_read2_b32 v[2:3], v2 offset0:3 offset1:1
; v10 == 4 * lane + 2
; v12 == 4 * lane + 2
; v15 == 4 * lane + 1
; v19 == 11
; v20 == lane - 128
; v2 == 4 * lane + 3
; v3 == 4 * lane + 1

;;; a pair with equal offsets writes its first data
    ds_write2_b32 v1, v0, v1 offset0:2 offset1:2
    ds_read_b32 v2, v1 offset:8
; v2 == lane

;;; accesses at disjoint offsets may change places, and those that overlap may not
    ds_write_b32 v1, v0 offset:256
    ds_read_b32 v2, v1 offset:256
    ds_read_b32 v3, v1 offset:252
    ds_write_b32 v1, v1
    ds_read_b32 v4, v1 offset:256
    ds_read_b32 v5, v1 offset:252
; v2 == lane
; v4 == lane
; v3 == lane - 1 if lane else 0
; v5 == lane - 1 if lane else 252

;;; addtid
    s_movk_i32 m0, 64
    s_nop 0
    ds_write_addtid_b32 v0 offset:8
    ds_read_b32 v2, v1 offset:72
    ds_read_addtid_b32 v3 offset:12
; v2 == lane
; v3 == (lane + 1) % 64

;;; swizzles
    ds_swizzle_b32 v2, v0 offset:swizzle(QUAD_PERM, 3, 0, 1, 1)
    ds_swizzle_b32 v3, v0 offset:swizzle(SWAP, 16)
    ds_swizzle_b32 v4, v0 offset:swizzle(BROADCAST, 8, 5)
    ds_swizzle_b32 v5, v0 offset:0xc420     ; rotate right by 1
    ds_swizzle_b32 v6, v0 offset:0xe000     ; FFT
; v2 == lane // 4 * 4 + [3, 0, 1, 1][lane % 4]
; v3 == lane ^ 16
; v4 == lane // 8 * 8 + 5
; v5 == lane & 32 | (lane - 1) % 32
; v6 == lane & 32 | int(f"{lane % 32:05b}"[::-1], 2)

;;; the manual's permutes, with addresses 0, 0, 12 and 4
; data: [0, 0, 12, 4][i % 4]
    global_load_dword v2, v1, s[0:1]
    v_add_u32 v3, 0xa, v0
    s_waitcnt vmcnt(0)
    s_mov_b64 exec, 15
    ds_permute_b32 v4, v2, v3
    ds_bpermute_b32 v5, v2, v3
    s_mov_b64 exec, 10
    ds_permute_b32 v6, v2, v3
    ds_bpermute_b32 v7, v2, v3
; v4 == [0xb, 0xd, 0, 0xc][lane] if lane < 4 else 0
; v5 == [0xa, 0xa, 0xd, 0xb][lane] if lane < 4 else 0
; v6 == 0xd if lane == 1 else 0
; v7 == 0xb if lane == 3 else 0

;;; a transposing read gives each of 16 lanes a column; byte b of LDS holds b
; mcpu: gfx950
; data: int.from_bytes(bytes((4 * i + k) % 256 for k in range(4)), "little")
    v_lshlrev_b32 v2, 3, v0
    global_load_dwordx2 v[4:5], v2, s[0:1]
    s_waitcnt vmcnt(0)
    ds_write_b64 v2, v[4:5]
    ds_read_b64_tr_b16 v[6:7], v2
    ds_read_b64_tr_b8 v[8:9], v2
    ds_read_b64_tr_b4 v[10:11], v2
; v7 == int.from_bytes(bytes((lane // 16 * 128 + 32 * row + lane % 16 * 2 + k) % 256 for row in (2, 3) for k in (0, 1)), "little")
; v8 == int.from_bytes(bytes((lane // 16 * 128 + 16 * row + lane % 16) % 256 for row in range(4)), "little")
; v10 == sum(((lane // 16 * 128 + 8 * row + lane % 16 // 2) % 256 >> lane % 2 * 4 & 15) << 4 * row for row in range(8))

;;; outside the workgroup's LDS
; kernel: lds=256
    ds_write_b32 v1, v0
    ds_write_b32 v1, v0 offset:8            ; expect: lds-bounds lanes=0xc000000000000000
    ds_read_b64 v[2:3], v1                  ; expect: lds-bounds lanes=0x8000000000000000
; v2 == [0, 1][lane] if lane < 2 else lane - 2 if lane < 63 else 0

;;; one address far away is an idiom, and only a warning
; kernel: lds=256
    v_mov_b32 v2, 0xf00000
    v_add_u32 v3, v2, v1
    ds_read_b32 v4, v2                      ; expect: lds-bounds severity=warning
    ds_read_b32 v5, v3                      ; expect: lds-bounds severity=error
; v4 == 0

;;; M0 bounds LDS before gfx9
; mcpu: gfx803
; kernel: lds=512
    s_movk_i32 m0, 256
    ds_write_b32 v1, v0
    ds_write_b32 v1, v0 offset:4            ; expect: lds-bounds lanes=0x8000000000000000

;;; and not from gfx9 on
; kernel: lds=512
    s_mov_b32 m0, 0
    ds_write_b32 v1, v0 offset:4

;;; GDS is apart from LDS, and M0 gives its part
; kernel:
    s_mov_b32 m0, 0x00400100
    s_nop 0
    ds_write_b32 v1, v0 gds
    ds_add_u32 v1, v0 offset:4 gds          ; expect: gds-bounds lanes=0x8000000000000000
    s_waitcnt expcnt(0) lgkmcnt(0)
    s_mov_b32 m0, 0x00000200
    s_nop 0
    ds_read_b32 v2, v1 offset:64 gds
; v2 == 2 * lane - 1 if lane else 0

;;; a semaphore that has been raised lets a wave pass
    s_mov_b32 m0, 0
    v_mov_b32 v2, 0
    ds_gws_init v2 offset:3 gds
    s_waitcnt 0
    ds_gws_sema_v offset:3 gds
    s_waitcnt 0
    ds_gws_sema_p offset:3 gds
    s_waitcnt 0
    v_mov_b32 v3, 1
; v3 == 1
