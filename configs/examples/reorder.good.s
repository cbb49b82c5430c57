; mcpu: gfx906:xnack-
; A scheduler may move a load past a store where their offsets are disjoint. In the source each store comes first.
; Here the loads of other bytes have moved above it, and the result is the same.
reorder:
    v_lshlrev_b32 v1, 2, v0
    buffer_load_dword v3, v1, s[0:3], 0 offen offset:16     ; moved up
    buffer_store_dword v0, v1, s[0:3], 0 offen
    buffer_load_dword v2, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    ds_write_b32 v1, v3 offset:16
    ds_read_b32 v5, v1 offset:16                            ; moved up
    ds_write_b32 v1, v2
    ds_read_b32 v4, v1
    s_waitcnt lgkmcnt(0)
    v_add3_u32 v4, v4, v2, v5
    v_add_u32 v4, v4, v3
    buffer_store_dword v4, v1, s[0:3], 0 offen offset:32
    s_endpgm
