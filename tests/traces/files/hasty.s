; A loop with an error of each kind that --stale acts on. Workgroups read what their neighbours have stored.
    s_mov_b32 s9, 12
    v_lshlrev_b32 v0, 4, v0
    v_lshlrev_b32 v8, 2, v8
again:
    global_load_dword v2, v0, s[0:1] glc
    v_add_u32 v3, v2, v3
    global_load_dword v4, v0, s[0:1] offset:4
    v_mov_b32 v4, s9
    s_mov_b32 m0, 0
    s_nop 0
    buffer_load_dword v0, s[4:7], 0 offen lds
    ds_read_b32 v5, v8
    s_waitcnt vmcnt(0) lgkmcnt(0)
    v_add3_u32 v2, v2, v3, s8
    global_store_dwordx4 v0, v[2:5], s[0:1]
    v_add3_u32 v3, v5, v4, s9
    s_sub_u32 s9, s9, 1
    s_cmp_lg_u32 s9, 0
    s_cbranch_scc1 again
    s_endpgm
