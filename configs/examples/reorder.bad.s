; mcpu: gfx906:xnack-
; reorder.good.s, but the loads that overlap the stores have moved above them too. They read the old values, and
; buffer x comes out wrong.
reorder:
    v_lshlrev_b32 v1, 2, v0
    buffer_load_dword v3, v1, s[0:3], 0 offen offset:16
    buffer_load_dword v2, v1, s[0:3], 0 offen               ; too early
    buffer_store_dword v0, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    ds_write_b32 v1, v3 offset:16
    ds_read_b32 v5, v1 offset:16
    ds_read_b32 v4, v1                                      ; too early
    ds_write_b32 v1, v2
    s_waitcnt lgkmcnt(0)
    v_add3_u32 v4, v4, v2, v5
    v_add_u32 v4, v4, v3
    buffer_store_dword v4, v1, s[0:3], 0 offen offset:32
    s_endpgm
