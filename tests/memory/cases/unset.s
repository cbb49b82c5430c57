;;; an unset value may not reach a buffer or an address
; kernel:
    s_mov_b64 exec, 0xff
    v_mov_b32 v2, 0
    global_store_dword v1, v2, s[0:1]
    global_load_dword v3, v2, s[0:1]
    s_mov_b64 exec, 0xfff
    global_store_dword v1, v2, s[0:1]       ; expect: uninitialized lanes=0xf00
    global_atomic_add v1, v2, s[0:1]        ; expect: uninitialized lanes=0xf00
    global_load_dword v4, v2, s[0:1]        ; expect: uninitialized lanes=0xf00
    buffer_load_dword v5, v1, s[4:7], s9 offen      ; expect: uninitialized
    s_store_dword s9, s[0:1], 1024          ; expect: uninitialized

;;; one unset lane of EXEC is enough for a branch, and is reported once
; kernel:
    s_mov_b64 exec, -5
    v_mov_b32 v2, 0
    s_mov_b64 exec, -1
    v_cmp_eq_u32 vcc, 0, v2
    s_and_saveexec_b64 s[8:9], vcc
    s_cbranch_execz joined                  ; expect: uninitialized lanes=4
    global_store_dword v1, v0, s[0:1]
joined:
    s_or_b64 exec, exec, s[8:9]
    global_store_dword v1, v0, s[0:1]

;;; with no branch, it is a fault at a store, even one that the lane sits out
; kernel:
    s_mov_b64 exec, -5
    v_mov_b32 v2, 1
    s_mov_b64 exec, -1
    v_cmpx_eq_u32 vcc, 1, v2
    v_mov_b32 v3, 0
    global_store_dword v1, v0, s[0:1]       ; expect: uninitialized lanes=4

;;; a bare program has no unset values
    ds_read_b32 v2, v9
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v2, s[0:1]
; data == 0 if i < 64 else i

;;; LDS only carries the mark
; kernel: lds=1024
    ds_write_b32 v1, v0
    ds_write_b32 v1, v9 offset:240
    ds_add_u32 v1, v0 offset:512
    ds_write_b8 v1, v0 offset:768
    ds_read_b32 v2, v1
    ds_read_b32 v3, v1 offset:512
    ds_read_b32 v4, v1 offset:768
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v2, s[0:1]       ; expect: uninitialized lanes=0xf000000000000000
    global_store_dword v1, v3, s[0:1]       ; expect: uninitialized
    global_store_dword v1, v4, s[0:1]

;;; so does scratch
; mcpu: gfx942
; kernel: scratch=16
    v_mov_b32 v2, v0
    v_and_b32 v4, 4, v1
    scratch_store_dwordx2 off, v[2:3], off
    scratch_load_dword v5, off, off
    scratch_load_dword v6, v4, off
    scratch_load_ubyte v7, off, off offset:9
    s_waitcnt vmcnt(0)
    global_store_dword v1, v5, s[0:1]
    global_store_dword v1, v6, s[0:1]       ; expect: uninitialized lanes=0xaaaaaaaaaaaaaaaa
    global_store_dword v1, v7, s[0:1]       ; expect: uninitialized

;;; a mark follows its value to another lane
; kernel:
    s_mov_b64 exec, -2
    v_mov_b32 v2, 0
    s_mov_b64 exec, -1
    ds_swizzle_b32 v3, v2 offset:swizzle(SWAP, 4)
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v3, s[0:1]       ; expect: uninitialized lanes=0x10

;;; an export is a use
; kernel:
    exp mrt0 v0, v1, off, off
    exp mrt0 v0, v2, off, off               ; expect: uninitialized
