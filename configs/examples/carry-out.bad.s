; mcpu: gfx906
; An add with a carry has two results, a VGPR and VCC or an SGPR pair, in both of its encodings.
; A scheduler that saw only the first put the readers of the second too close.
    v_add_co_u32_e32 v0, vcc, v1, v2
    v_div_fmas_f32 v3, v4, v5, v6
    v_add_co_u32_e64 v0, s[8:9], v1, v2
    buffer_load_dword v7, off, s[4:7], s8
    s_waitcnt vmcnt(0)
    s_endpgm
