; target: gfx600

;;; vccz_needs_a_wait_and_then_a_write
    s_load_dword s0, s[4:5], 0
    v_cmp_eq_u32 vcc, v0, v1
    s_waitcnt lgkmcnt(0)
    s_cbranch_vccz 0                            ; expect: smem-vccz
    s_mov_b64 vcc, vcc
    s_cbranch_vccz 0
    s_endpgm

;;; exports_are_ordered_within_a_kind
    exp pos0 v0, v0, v0, v0
    exp param0 v1, v1, v1, v1
    exp param1 v2, v2, v2, v2
    s_waitcnt expcnt(1)
    v_mov_b32 v1, 0
    v_mov_b32 v0, 0                             ; expect: exp-data-war need=0 have=1
    s_endpgm

;;; a_store_holds_its_data_but_not_its_address
    buffer_store_dwordx4 v[0:3], v4, s[4:7], 0 offen
    v_mov_b32 v4, 0
    v_mov_b32 v0, 0                             ; expect: si-store-war
    s_waitcnt expcnt(0)
    v_mov_b32 v1, 0
    s_endpgm

;;; a_nop_wraps_at_eight
    s_mov_b32 s4, 0
    s_nop 8
    s_buffer_load_dword s0, s[4:7], 0           ; expect: salu-sgpr-sbuffer need=4 have=1
    s_mov_b32 s8, 0
    s_load_dword s1, s[8:9], 0
    s_endpgm

;;; a_store_that_is_done_has_read_its_data
    buffer_store_dword v1, off, s[4:7], 0
    buffer_store_dword v2, off, s[4:7], 0
    s_waitcnt vmcnt(1)
    v_mov_b32 v1, 0
    v_mov_b32 v2, 0                             ; expect: si-store-war need=0
    s_endpgm
