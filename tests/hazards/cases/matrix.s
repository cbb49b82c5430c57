; target: gfx950:xnack- gfx9-4-generic:xnack-

;;; a_later_short_mfma_hides_no_long_one
    v_mfma_f32_32x32x4_2b_f16 a[0:31], v[0:1], v[2:3], a[0:31]
    v_mfma_f32_4x4x4_16b_f16 a[32:35], v[0:1], v[2:3], a[32:35]
    s_nop 7
    global_store_dwordx4 v[4:5], a[30:33], off  ; expect: xdl-mem-read need=20 have=9
    s_endpgm

;;; twenty_is_in_reach
    v_mfma_f32_32x32x4_2b_f16 v[32:63], v[0:1], v[2:3], 0
    .rept 19
    v_nop
    .endr
    v_mov_b32 v4, v63                           ; expect: xdl-valu-read need=20 have=19
    v_mov_b32 v4, v62
    s_endpgm

;;; passes_in_between_leave_a_warning
    v_mfma_f32_16x16x16_f16 v[8:11], v[0:1], v[2:3], 0
    v_mfma_f32_16x16x16_f16 v[12:15], v[0:1], v[2:3], 0
    v_mov_b32 v4, v8                            ; expect: xdl-valu-read need=8 have=1
    v_mfma_f32_16x16x16_f16 v[16:19], v[0:1], v[2:3], 0
    v_mov_b32 v4, v8                            ; expect: xdl-valu-read need=8 have=3 warning
    s_endpgm

;;; chains_need_nothing
    v_mfma_f32_16x16x16_f16 v[8:11], v[0:1], v[2:3], v[8:11]
    v_mfma_f32_16x16x16_f16 v[8:11], v[0:1], v[2:3], v[8:11]
    v_mfma_f64_16x16x4_f64 v[16:23], v[0:1], v[2:3], v[16:23]
    v_mfma_f64_16x16x4_f64 v[16:23], v[0:1], v[2:3], v[16:23]
    v_dot2_f32_f16 v4, v0, v1, v4
    v_dot2_f32_f16 v4, v0, v1, v4
    s_endpgm

;;; near_misses
    v_rcp_f32 v1, v0
    v_rcp_f32 v2, v1
    global_store_dword v[4:5], v2, off
    s_mov_b32 s4, 0
    v_readlane_b32 s5, v3, s4
    s_mov_b32 m0, 0
    ds_write_b32 v0, v1
    s_mov_b64 exec, -1
    v_mov_b32_dpp v6, v7 row_shr:1 row_mask:0xf bank_mask:0xf
    s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
    s_getreg_b32 s1, hwreg(HW_REG_STATUS)
    s_endpgm
