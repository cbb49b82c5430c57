; mcpu: gfx900
; After an SALU writes M0, s_movrel and every v_interp need one wait state. Other instructions need none.
    s_mov_b32 m0, s0
    s_add_u32 s1, m0, 1
    s_mov_b32 m0, s1
    s_nop 0
    s_movrels_b32 s2, s8
    s_mov_b32 m0, s0
    s_nop 0
    v_interp_p1ll_f16 v2, v0, attr0.x
    s_endpgm
