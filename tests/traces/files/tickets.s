; Each wave draws tickets from a global counter and from GDS, so what it computes depends on every other workgroup.
; It also keeps values in LDS and scratch, and reads the timers and its own place in the machine.
    s_mov_b32 s8, 6
    v_lshlrev_b32 v1, 2, v0
    v_mov_b32 v7, 0
    v_mov_b32 v8, 1
draw:
    global_atomic_add v2, v7, v8, s[0:1] glc
    s_mov_b32 m0, 256
    s_nop 0
    ds_add_rtn_u32 v9, v7, v8 gds
    s_getreg_b32 s9, hwreg(HW_REG_HW_ID)
    s_memrealtime s[10:11]
    s_memtime s[12:13]
    s_waitcnt vmcnt(0) lgkmcnt(0)
    ds_write_b32 v1, v2
    scratch_load_dword v5, off, s14 offset:8
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v3, v7 offset:260
    v_and_b32 v4, 1023, v2
    v_lshlrev_b32 v4, 2, v4
    global_load_dword v6, v4, s[2:3] glc
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_add3_u32 v6, v6, v3, s9
    v_add3_u32 v6, v6, v5, s10
    v_add3_u32 v6, v6, v9, s12
    global_store_dword v4, v6, s[2:3]
    scratch_store_dword off, v6, s14 offset:8
    s_barrier
    s_sub_u32 s8, s8, 1
    s_cmp_lg_u32 s8, 0
    s_cbranch_scc1 draw
    s_endpgm
