; mcpu: gfx906:xnack-
; A loop and a sleep lie between a load and the instruction that reads it too early.
    global_load_dword v2, v[0:1], off
    global_load_dword v3, v[0:1], off offset:2048
    s_movk_i32 s4, 40
again:
    v_add_u32 v9, 1, v9
    s_sub_u32 s4, s4, 1
    s_cmp_lg_u32 s4, 0
    s_cbranch_scc1 again
    s_waitcnt vmcnt(1)
    s_sleep 20
    v_add_u32 v4, v2, v3
    s_endpgm
