; mcpu: gfx906
; A store of more than 64 bits still reads its data one wait state after it issues.
; A compiler counted the KILL below as that wait state, though it emits no code.
    global_store_dwordx4 v[0:1], v[2:5], off
    ; kill: def $vgpr2
    v_mov_b32 v2, 0
    s_endpgm
