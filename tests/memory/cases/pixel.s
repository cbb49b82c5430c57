;;; interpolation, for two primitives
; launch: {"stage": "pixel", "lds_init": [{"f32": [0,0,0,0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,0,0,0,0, 0,0,1,2,0,0,0,0,0,8,0,0, 0,0,100,4,0,0,0,0,0,16,0,0]}]}
    s_mov_b32 m0, 2 << 16                   ; the third quad starts the second
    v_cvt_f32_u32 v2, v0
    v_mov_b32 v3, 0.5
    v_interp_p1_f32 v4, v2, attr1.y
    v_interp_p2_f32 v4, v3, attr1.y
    v_interp_mov_f32 v5, p20, attr1.y
    exp null off, off, off, off done vm
; v4 == f32(1 + 2 * lane + 4 if lane < 8 else 100 + 4 * lane + 8)
; v5 == f32(8 if lane < 8 else 16)

;;; interpolation of halves
; launch: {"stage": "pixel", "lds_init": [{"f16": [0,1, 0,2, 0,0,0,0,0,0,0,0,0,0,0,0, 0,8]}]}
    s_mov_b32 m0, 0
    v_cvt_f32_u32 v2, v0
    v_mov_b32 v3, 0.5
    v_interp_p1ll_f16 v4, v2, attr0.x high
    v_interp_p2_f16 v5, -v3, attr0.x, v4 high
    exp null off, off, off, off done vm
; v5 == f16(1 + 2 * lane - 4)

;;; every image is one texel
; launch: {"stage": "pixel", "texel": [1, 2, 3, 4]}
    image_sample v[2:3], v[0:1], s[8:15], s[16:19] dmask:0xa
    image_gather4 v[4:7], v[0:1], s[8:15], s[16:19] dmask:0x4
    image_load v8, v[0:1], s[8:15] dmask:0x3 d16
    exp null off, off, off, off done vm
; v2 == f32(2)
; v3 == f32(4)
; v7 == f32(3)
; v8 == f16(2) << 16 | f16(1)

;;; a killed lane may help its quad, but not store
; launch: {"stage": "pixel"}
    v_cmpx_ne_u32 vcc, 5, v0
    s_mov_b64 s[8:9], exec
    s_wqm_b64 exec, exec
    s_nop 4
    scratch_store_dword v1, v0, off
    global_store_dword v1, v0, s[0:1]       ; expect: kill-revived lanes=0x20
    image_store v0, v[0:1], s[12:19] dmask:1 unorm  ; expect: kill-revived lanes=0x20
    s_and_b64 exec, exec, s[8:9]
    global_store_dword v1, v0, s[0:1]
    exp mrt0 v0, off, off, off done vm

;;; v_cmpx just after EXEC is saved makes an if, nested or with an else
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    s_nop 0
    v_cmpx_gt_u32 vcc, 8, v0
    s_mov_b64 s[10:11], exec
    v_cmpx_gt_u32 vcc, 0, v0
    s_cbranch_execz skipped
    v_mov_b32 v1, 1
skipped:
    s_or_b64 exec, exec, s[10:11]
    v_mov_b32 v1, 2
    s_andn2_b64 exec, s[8:9], exec
    v_mov_b32 v1, 3
    s_mov_b64 exec, s[8:9]
    exp mrt0 v1, off, off, off done vm

;;; a kill inside such an if is still one
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    v_cmpx_gt_u32 vcc, 8, v0
    v_cmpx_ne_u32 vcc, 5, v0
    v_mov_b32 v1, 1
    s_or_b64 exec, exec, s[8:9]
    exp mrt0 v0, off, off, off done vm      ; expect: kill-revived lanes=0x20

;;; with no body it is no if
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    v_cmpx_ne_u32 vcc, 5, v0
    s_or_b64 exec, exec, s[8:9]
    exp mrt0 v0, off, off, off done vm      ; expect: kill-revived lanes=0x20

;;; nor where the copy is a live mask that the kill was left out of
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    v_cmpx_ne_u32 vcc, 5, v0
    s_wqm_b64 exec, exec
    v_mov_b32 v1, 1
    s_mov_b64 exec, s[8:9]
    exp mrt0 v0, off, off, off done vm      ; expect: kill-revived lanes=0x20

;;; v_cmpx may be the test of a loop
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    v_mov_b32 v1, 0
again:
    v_add_u32 v1, 16, v1
    v_cmpx_lt_u32 vcc, v1, v0
    s_cbranch_execnz again
    s_mov_b64 exec, s[8:9]
    exp mrt0 v1, off, off, off done vm

;;; only the last valid mask counts
; launch: {"stage": "pixel"}
    v_cmpx_ne_u32 vcc, 5, v0
    s_mov_b64 exec, -1
    exp mrt0 v0, off, off, off vm
    s_waitcnt expcnt(0)
    s_mov_b64 exec, vcc
    exp mrt1 v0, off, off, off done vm

;;; LLVM's kill is known by its early exit
; launch: {"stage": "pixel"}
    s_mov_b64 s[8:9], exec
    v_cmp_gt_u32 vcc, 3, v0
    s_andn2_b64 s[8:9], s[8:9], vcc
    s_cbranch_scc0 exit
    exp mrt0 v0, off, off, off done vm      ; expect: kill-revived lanes=7
    s_endpgm
exit:
    s_mov_b64 exec, 0
    exp null off, off, off, off done vm

;;; a branch that comes together again kills nothing
; launch: {"stage": "pixel"}
    v_cmp_gt_u32 vcc, 3, v0
    s_and_saveexec_b64 s[8:9], vcc
    s_or_b64 exec, exec, s[8:9]
    exp mrt0 v0, off, off, off done vm

;;; nothing follows the export marked done
; launch: {"stage": "pixel"}
    exp mrt0 v0, off, off, off done vm
    exp mrt1 v0, off, off, off              ; expect: export-after-done

;;; a wave ends with done
; launch: {"stage": "pixel"}
    exp mrt0 v0, off, off, off vm
    s_endpgm                                ; expect: no-final-export

;;; and with a valid mask
; launch: {"stage": "pixel"}
    exp mrt0 v0, off, off, off done
    s_endpgm                                ; expect: no-final-export

;;; a compute wave needs neither, and v_cmpx kills nothing there
    v_cmpx_ne_u32 vcc, 5, v0
    s_mov_b64 exec, -1
    s_nop 4
    global_store_dword v1, v1, s[0:1]
; data == 4 * i if i < 64 else i
