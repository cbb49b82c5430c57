; target: gfx942 gfx950

;;; mixhi_is_contested_whatever_its_sources
    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
    v_pk_mul_f16 v0, v3, v3                     ; expect: dst-sel-forward warning need=1 have=0
    v_fma_mixhi_f16 v4, v0, v1, v2
    v_mov_b32 v5, v4                            ; expect: dst-sel-forward warning need=1 have=0
    v_fma_mixhi_f16 v6, v0, v1, v2
    s_nop 0
    v_mov_b32 v5, v6
    s_endpgm

;;; mixlo_leaves_its_result_where_it_is
    v_fma_mixlo_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
    v_fma_mixhi_f16 v3, v0, v1, v2 op_sel_hi:[1,1,1]
    global_store_dword v[8:9], v3, off
    s_endpgm

;;; op_sel_is_certain
    v_fma_f16 v3, v0, v1, v2 op_sel:[0,0,0,1]
    v_fma_mixhi_f16 v4, v3, v1, v2              ; expect: dst-sel-forward need=1 have=0
    s_endpgm
