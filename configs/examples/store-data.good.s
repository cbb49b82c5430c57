; mcpu: gfx906
; A store of more than 64 bits still reads its data one wait state after it issues.
; The KILL below emits no code, so the s_nop must give that wait state.
    global_store_dwordx4 v[0:1], v[2:5], off
    ; kill: def $vgpr2
    s_nop 0
    v_mov_b32 v2, 0
    s_endpgm
