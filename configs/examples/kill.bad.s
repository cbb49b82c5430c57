; mcpu: gfx900
; A pixel shader with a kill inside an `if`:
;
;     if (x < 32) { if (alpha < 0.5) discard; }
;     colour = sample(x, alpha);
;
; The join restores the EXEC that was saved before the `if`, so the killed pixels come back and are exported.
shader:                                     ; v0 is x, which serves as the barycentric I too
    s_mov_b32 m0, 0
    v_cvt_f32_u32 v1, v0
    v_cmp_gt_u32 vcc, 32, v0
    v_interp_p1_f32 v2, v1, attr0.w         ; alpha
    s_and_saveexec_b64 s[2:3], vcc
    s_cbranch_execz .Ljoin
    v_cmpx_le_f32 vcc, 0.5, v2              ; the kill
.Ljoin:
    s_or_b64 exec, exec, s[2:3]             ; the saved mask still has the killed pixels
    s_nop 4
    image_sample v[4:7], v[1:2], s[8:15], s[16:19] dmask:0xf
    s_waitcnt vmcnt(0)
    exp mrt0 v4, v5, v6, v7 done vm
    s_endpgm
