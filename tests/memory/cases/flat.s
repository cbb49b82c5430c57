;;; every width, side by side and scattered
    v_lshlrev_b32 v2, 4, v0
    v_mul_u32_u24 v3, 12, v0
    v_xor_b32 v4, 0x150, v2
    global_load_dword v5, v1, s[0:1] offset:8
    global_load_dwordx4 v[8:11], v2, s[0:1]
    global_load_dwordx3 v[12:14], v3, s[0:1]
    global_load_dwordx2 v[16:17], v4, s[0:1]
    global_load_dwordx4 v[4:7], v4, s[0:1] offset:1024
; v11 == 4 * lane + 3
; v14 == 3 * lane + 2
; v17 == (4 * lane ^ 0x54) + 1
; v4 == (4 * lane ^ 0x54) + 256

;;; small loads extend, and need no alignment
; data: 0x80ff7f01
    global_load_ubyte v2, v0, s[0:1]
    global_load_sbyte v3, v0, s[0:1]
    global_load_sshort v4, v1, s[0:1] offset:2
    global_load_ushort v5, v1, s[0:1] offset:1
    global_load_dword v6, v1, s[0:1] offset:3
; v2 == [1, 0x7f, 0xff, 0x80][lane % 4]
; v3 == [1, 0x7f, -1, -128][lane % 4]
; v4 == 0xffff80ff
; v5 == 0xff7f
; v6 == 0xff7f0180

;;; d16 keeps the other half
; data: 0x80ff7f01
    v_mov_b32 v2, 0x12345678
    v_mov_b32 v3, 0x12345678
    global_load_short_d16 v2, v1, s[0:1]
    global_load_sbyte_d16_hi v3, v1, s[0:1] offset:3
    s_waitcnt vmcnt(0)
    global_store_short_d16_hi v1, v2, s[0:1]
    global_store_byte_d16_hi v1, v3, s[0:1] offset:2
; v2 == 0x12347f01
; v3 == 0xff805678
; data == 0x80801234 if i < 64 else 0x80ff7f01

;;; with ECC, d16 clears the other half
; mcpu: gfx906:sramecc+ gfx942
    v_mov_b32 v2, -1
    global_load_short_d16_hi v2, v1, s[0:1]
; v2 == lane << 16

;;; lanes that are off neither load nor store
    v_mov_b32 v2, -1
    v_mov_b32 v3, -1
    s_mov_b32 exec_lo, 0xffff0000
    global_load_dword v2, v1, s[0:1] offset:4
    global_store_dword v1, v3, s[0:1] offset:1024
    s_mov_b64 exec, 0
    global_store_dword v1, v3, s[0:1]
; v2 == lane + 1 if lane >= 16 else -1
; data == -1 if 272 <= i < 320 else i

;;; the highest lane's store stays
    v_mov_b32 v2, 0
    v_mov_b32 v4, v0
    v_mov_b32 v5, v1
    v_mov_b32 v6, v0
    v_mov_b32 v7, v1
    global_store_dwordx4 v2, v[4:7], s[0:1]
; data == [63, 252][i % 2] if i < 4 else i

;;; one flat access reaches memory, LDS and scratch
; mcpu: gfx942
; kernel: lds=256 scratch=256
    s_mov_b64 s[8:9], src_shared_base
    s_mov_b64 s[10:11], src_private_base
    v_mov_b32 v2, v1
    v_mov_b32 v3, s9
    s_mov_b64 exec, 0xff00
    v_mov_b32 v3, s11
    s_mov_b64 exec, 0xff
    v_add_u32 v2, s0, v1
    v_mov_b32 v3, s1
    s_mov_b64 exec, -1
    flat_store_dword v[2:3], v1
    flat_atomic_add v4, v[2:3], v0 sc0
    flat_load_dword v5, v[2:3]
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_mov_b32 v6, 0
    s_mov_b32 exec_lo, 0xffff0000
    ds_read_b32 v6, v1
    s_mov_b64 exec, 0xff00
    s_waitcnt lgkmcnt(0)
    scratch_load_dword v6, v1, off
; v4 == 4 * lane
; v5 == 5 * lane
; v6 == 5 * lane if lane >= 8 else 0
; data == 5 * i if i < 8 else i

;;; scratch is each lane's own, at any alignment
; mcpu: gfx900 gfx942
    v_mov_b32 v2, v0
    v_mov_b32 v3, 0x11223344
    v_and_b32 v4, 4, v1
    s_mov_b32 s8, 16
    scratch_store_dwordx2 off, v[2:3], s8
    scratch_load_dword v5, v4, off offset:16
    scratch_load_dword v6, off, s8 offset:2
    scratch_store_byte v4, v0, off offset:17
    scratch_load_dwordx2 v[8:9], off, s8
; v5 == 0x11223344 if lane % 2 else lane
; v6 == 0x33440000
; v8 == lane if lane % 2 else lane * 0x101
; v9 == 0x11220044 | lane << 8 if lane % 2 else 0x11223344

;;; a bare program's memory reads as zero and keeps what is stored
; mcpu: gfx700
    v_mov_b32 v2, v0
    flat_load_dword v3, v[1:2]
    flat_store_dword v[1:2], v0
    flat_atomic_add v[1:2], v0
    flat_load_dword v4, v[1:2]
; v3 == 0
; v4 == 2 * lane

;;; outside a buffer
; kernel:
    global_load_dword v2, v1, s[0:1] offset:1792
    global_load_dword v3, v1, s[0:1] offset:1800    ; expect: global-bounds lanes=0xc000000000000000
    global_load_dword v4, v1, s[0:1] offset:-4      ; expect: global-bounds lanes=1
    global_store_short v1, v0, s[0:1] offset:2046   ; expect: global-bounds lanes=0xfffffffffffffffe
    v_mov_b32 v6, 0
    v_mov_b32 v7, 0
    global_atomic_add v[6:7], v0, off               ; expect: global-bounds
; v3 == 450 + lane if lane < 62 else 0
; data == i

;;; outside scratch
; mcpu: gfx942
; kernel: scratch=16
    scratch_store_dword off, v0, off offset:12
    scratch_store_dword off, v0, off offset:16      ; expect: scratch-bounds
    scratch_store_dword v1, v0, off                 ; expect: scratch-bounds lanes=0xfffffffffffffff0
