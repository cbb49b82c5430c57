; target: gfx700 gfx803

;;; vmcnt_alone_covers_global_memory
    flat_load_dword v1, v[8:9]
    flat_load_dword v2, v[8:9]
    s_waitcnt vmcnt(1)
    v_mov_b32 v3, v1
    s_waitcnt lgkmcnt(0)
    v_mov_b32 v3, v2                            ; expect: load-raw need=0
    s_endpgm
