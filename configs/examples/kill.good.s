; mcpu: gfx900
; kill.bad.s repaired. The saved mask holds only the pixels that skipped the `if`, so the join revives nothing. Killed
; pixels help their quads to sample and are off again at the export. A wave with no pixel left leaves early.
shader:                                     ; v0 is x, which serves as the barycentric I too
    s_mov_b32 m0, 0
    v_cvt_f32_u32 v1, v0
    v_cmp_gt_u32 vcc, 32, v0
    v_interp_p1_f32 v2, v1, attr0.w         ; alpha
    s_and_saveexec_b64 s[2:3], vcc
    s_xor_b64 s[2:3], exec, s[2:3]
    s_cbranch_execz .Ljoin
    v_cmpx_le_f32 vcc, 0.5, v2              ; the kill
.Ljoin:
    s_or_b64 exec, exec, s[2:3]
    s_cbranch_execz .Lnone_left
    s_mov_b64 s[4:5], exec                  ; the live pixels
    s_wqm_b64 exec, exec
    s_nop 0
    image_sample v[4:7], v[1:2], s[8:15], s[16:19] dmask:0xf
    s_mov_b64 exec, s[4:5]
    s_waitcnt vmcnt(0)
    exp mrt0 v4, v5, v6, v7 done vm
    s_endpgm
.Lnone_left:
    exp null off, off, off, off done vm
    s_endpgm
