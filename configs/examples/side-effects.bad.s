; mcpu: gfx906
; Instructions with side effects are not loads or stores: each raises only its own counter.
; The wait below treats them as later loads, so it proves nothing about v2.
    s_mov_b32 m0, 0
    global_load_dword v2, v[0:1], off
    s_sleep 1
    s_setprio 1
    s_incperflevel 1
    s_ttracedata
    s_dcache_inv
    s_memtime s[4:5]
    s_getreg_b32 s6, hwreg(HW_REG_MODE)
    s_sendmsg sendmsg(MSG_INTERRUPT)
    s_barrier
    s_waitcnt vmcnt(1) lgkmcnt(0)
    v_add_u32 v3, s4, v2
    s_endpgm
