; Transposes 32x32 tiles of floats through LDS, a workgroup of 32x32 for each.
; With a pitch of 32 a column lies in one bank. Compare the profile with that of `--defsym PITCH=33`.
; mcpu: gfx90a
.ifndef PITCH
PITCH = 32
.endif
    v_lshl_add_u32 v2, v1, 5, v0
    v_lshl_add_u32 v2, s4, 10, v2
    v_lshlrev_b32 v2, 2, v2              ; this work-item's offset in both buffers
    global_load_dword v3, v2, s[0:1]
    v_mad_u32_u24 v4, v1, PITCH, v0      ; [y][x]
    v_mad_u32_u24 v5, v0, PITCH, v1      ; [x][y]
    v_lshlrev_b32 v4, 2, v4
    v_lshlrev_b32 v5, 2, v5
    s_waitcnt vmcnt(0)
    ds_write_b32 v4, v3
    s_waitcnt lgkmcnt(0)
    s_barrier
    ds_read_b32 v3, v5
    s_waitcnt lgkmcnt(0)
    global_store_dword v2, v3, s[2:3]
    s_endpgm
