; target: gfx906:xnack- gfx942:xnack-

;;; loads_and_stores_return_in_order
    global_load_dword v1, v[8:9], off
    global_load_dword v2, v[8:9], off
    global_store_dword v[8:9], v3, off
    s_waitcnt vmcnt(2)
    v_mov_b32 v4, v1
    v_mov_b32 v4, v2                            ; expect: load-raw need=1 have=2
    global_load_dword v2, v[8:9], off
    s_endpgm

;;; only_its_own_kind_counts_behind_it
    ds_read_b32 v1, v0
    s_load_dword s0, s[4:5], 0
    s_waitcnt lgkmcnt(1)
    v_mov_b32 v2, v1                            ; expect: load-raw need=0 have=1
    ds_read_b32 v3, v0
    s_waitcnt lgkmcnt(1)
    v_mov_b32 v2, v1
    v_mov_b32 v2, s0                            ; expect: load-raw need=0
    s_endpgm

;;; a_full_counter_stalls
    ds_read_b32 v1, v0
    .rept 14
    ds_read_b32 v2, v0
    .endr
    v_mov_b32 v3, v1                            ; expect: load-raw need=14
    ds_read_b32 v2, v0
    v_mov_b32 v3, v1
    s_endpgm

;;; other_lanes_are_free
    s_mov_b64 exec, 15
    ds_read_b32 v1, v0
    s_mov_b64 exec, 48
    v_mov_b32 v1, 0                             ; expect: load-waw check
    v_readlane_b32 s0, v1, 4                    ; expect: load-raw check ; gcnsim: ignore valu-readlane
    v_readlane_b32 s0, v1, 3                    ; expect: load-raw lanes=8
    s_mov_b64 exec, 60
    v_mov_b32 v2, v1                            ; expect: load-raw lanes=12
    s_endpgm

;;; an_index_picks_the_register
    ds_read_b32 v6, v0
    s_set_gpr_idx_on 1, gpr_idx(SRC0)
    v_mov_b32 v1, v4                            ; expect: load-raw warning check
    s_set_gpr_idx_idx 2
    v_mov_b32 v1, v4                            ; expect: load-raw warning run:error
    s_set_gpr_idx_off
    v_mov_b32 v1, v4
    s_endpgm

;;; a_scalar_index_picks_the_register
    s_load_dword s10, s[4:5], 0
    s_mov_b32 m0, 2
    s_nop 0
    s_movrels_b32 s0, s8                        ; expect: load-raw warning run:error
    s_movrels_b32 s0, s11
    s_endpgm

;;; flat_to_memory
    flat_load_dword v1, v[8:9]
    v_mov_b32 v2, v1                            ; expect: load-raw
    s_waitcnt vmcnt(0)
    v_mov_b32 v2, v1                            ; expect: load-raw warning check
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v2, v1
    s_endpgm

;;; flat_to_lds
    s_mov_b64 s[0:1], src_shared_base
    v_mov_b32 v9, s1
    global_load_dword v3, v[10:11], off
    flat_load_dword v1, v[8:9]
    s_waitcnt vmcnt(1)
    v_mov_b32 v2, v3                            ; expect: load-raw warning run:error
    s_waitcnt vmcnt(0)
    v_mov_b32 v2, v1                            ; expect: load-raw warning run:error
    flat_load_dword v1, v[8:9]                  ; expect: flat-waw warning run:error
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v2, v1                            ; expect: load-raw warning check
    s_endpgm

;;; halves_that_return_in_order
    global_load_short_d16 v1, v[8:9], off
    global_load_short_d16_hi v1, v[8:9], off
    ds_read_u16_d16 v2, v0
    ds_read_u16_d16_hi v2, v0
    s_endpgm

;;; a_scalar_load_stands_for_the_one_it_overwrites
    s_load_dword s0, s[4:5], 0
    s_load_dword s0, s[4:5], 4                  ; expect: smem-waw
    s_mov_b32 s1, s0                            ; expect: load-raw
    s_endpgm

;;; a_skipped_operation_does_not_count
    global_load_dword v1, v[8:9], off
    ds_read_b32 v2, v0
    s_setvskip 1, 0
    global_store_dword v[8:9], v3, off
    ds_write_b32 v0, v3
    s_setvskip 0, 0
    global_load_dword v4, v[8:9], off
    s_waitcnt vmcnt(2) lgkmcnt(1)
    v_mov_b32 v5, v1                            ; expect: load-raw warning run:error need=1
    v_mov_b32 v5, v2                            ; expect: load-raw warning run:error need=0
    s_waitcnt vmcnt(1)
    v_mov_b32 v5, v1
    s_endpgm

;;; s_setreg_turns_indexing_on
    ds_read_b32 v6, v0
    s_movk_i32 m0, 0x1002
    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 1
    v_mov_b32 v7, v4                            ; expect: load-raw warning run:error
    s_nop 0
    s_setreg_imm32_b32 hwreg(HW_REG_MODE, 27, 1), 0
    v_mov_b32 v7, v4
    s_endpgm

;;; a_write_of_m0_changes_what_is_indexed
    ds_read_b32 v6, v0
    s_set_gpr_idx_on 0, gpr_idx(SRC1)
    v_mov_b32 v7, v4
    s_movk_i32 m0, 0x1002
    v_mov_b32 v7, v4                            ; expect: load-raw warning run:error
    s_set_gpr_idx_off
    s_endpgm
