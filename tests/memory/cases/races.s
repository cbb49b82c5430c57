;;; a read of another wave's bytes needs a barrier
; launch: {"grid": [128]}
    v_xor_b32 v2, 256, v1
    ds_write_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    ds_read_b32 v3, v1
    ds_read_b32 v4, v2                      ; expect: lds-race count=2

;;; with one, there is no race
; launch: {"grid": [128]}
    v_xor_b32 v2, 256, v1
    ds_write_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v4, v2
; v4 == lane + 64

;;; the barrier does not wait for the write
; launch: {"grid": [128]}
    v_xor_b32 v2, 256, v1
    ds_write_b32 v1, v0
    ds_write_b32 v1, v0 offset:512
    s_waitcnt lgkmcnt(1)
    s_barrier
    ds_read_b32 v3, v2
    ds_read_b32 v4, v2 offset:512           ; expect: lds-barrier
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v5, v2 offset:512

;;; one shared byte is enough, and sharing a dword is not
; launch: {"grid": [128]}
    ds_write_b8 v0, v0 offset:1
    ds_write_b16 v0, v0 offset:256          ; expect: lds-race lanes=1 wave=1 other_wave=0

;;; atomics race only with other accesses
; launch: {"grid": [256]}
    v_mov_b32 v2, 0
    ds_add_u32 v2, v0
    ds_max_u32 v2, v0 offset:4
    ds_max_u32 v2, v1 offset:4
    ds_read_b32 v3, v2 offset:8
    ds_read_b32 v4, v2                      ; expect: lds-race

;;; the first guess of a compare-and-swap loop is part of the atomic, and the read of its result is not
; launch: {"grid": [256]}
    v_mov_b32 v2, 0
    ds_read_b32 v3, v2
again:
    s_waitcnt lgkmcnt(0)
    v_add_u32 v4, 1, v3
    ds_cmpst_rtn_b32 v5, v2, v3, v4
    s_waitcnt lgkmcnt(0)
    v_cmpx_ne_u32 vcc, v3, v5
    v_mov_b32 v3, v5
    s_cbranch_execnz again
    s_mov_b64 exec, -1
    ds_read_b32 v6, v2                      ; expect: lds-race

;;; the next round's write races with this round's read
; launch: {"grid": [128]}
    v_xor_b32 v2, 256, v1
    s_mov_b32 s8, 2
round:
    ds_write_b32 v1, v0
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v3, v2                      ; expect: lds-race
    s_waitcnt lgkmcnt(0)
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 round

;;; a wave that has ended has passed every barrier
; launch: {"grid": [128]}
    v_cmp_gt_u32 vcc, 64, v0
    s_cbranch_vccnz first
    ds_write_b32 v1, v0
    s_endpgm
first:
    s_barrier
    ds_read_b32 v2, v1 offset:256
; v2 == lane + 64

;;; one access among thousands is remembered
; launch: {"grid": [128]}
    v_xor_b32 v2, 256, v1
    ds_write_b32 v1, v0
    s_movk_i32 s8, 3000
again:
    ds_read_b32 v3, v2                      ; expect: lds-race
    v_add_u32 v2, 512, v1
    s_waitcnt lgkmcnt(0)
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 again

;;; a load to LDS needs vmcnt before the barrier
; mcpu: gfx942
; launch: {"grid": [128]}
    v_readfirstlane_b32 s8, v1
    v_xor_b32 v2, 256, v1
    s_mov_b32 m0, s8
    s_nop 0
    global_load_lds_dword v1, s[0:1]
    global_load_lds_dword v1, s[0:1] offset:512
    s_waitcnt vmcnt(1) lgkmcnt(0)
    s_barrier
    ds_read_b32 v3, v2
    ds_read_b32 v4, v2 offset:512           ; expect: lds-barrier
; v3 == lane + 64

;;; a wave's own accesses and its loads to LDS overtake each other
; mcpu: gfx942
    s_mov_b32 m0, 0
    s_nop 0
    global_load_lds_dword v1, s[0:1]
    ds_read_b32 v2, v1 offset:256
    ds_read_b32 v3, v1 offset:252           ; expect: lds-dma lanes=1
    s_waitcnt vmcnt(0) lgkmcnt(0)
    ds_read_b32 v4, v1
    global_load_lds_dword v1, s[0:1] offset:256
    global_load_lds_dword v1, s[0:1] offset:248     ; expect: lds-dma-war lanes=3
    s_waitcnt lgkmcnt(0)
    global_load_lds_dword v1, s[0:1]
