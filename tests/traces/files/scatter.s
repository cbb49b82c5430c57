; A bare program that stores all over an address space with no buffers, and reads some of it back.
; mcpu: gfx90a
    s_mov_b32 s0, 400
    s_mov_b32 s1, 0x9e3779b1
    v_mbcnt_lo_u32_b32 v2, -1, 0
again:
    v_mul_lo_u32 v2, v2, s1
    v_add_u32 v2, s0, v2
    v_and_b32 v0, 0xfffc, v2
    global_load_dword v3, v[0:1], off
    s_waitcnt vmcnt(0)
    v_cmpx_ne_u32 vcc, 0, v0
    v_xor_b32 v3, v3, v2
    global_store_dword v[0:1], v3, off
    s_mov_b64 exec, -1
    s_sub_u32 s0, s0, 1
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 again
    s_endpgm
