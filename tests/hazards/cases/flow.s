; target: gfx906:xnack-

;;; the_shorter_arm_decides
    v_readfirstlane_b32 s4, v0
    s_cbranch_scc0 .Ljoin
    s_nop 7
.Ljoin:
    buffer_load_dword v1, off, s[8:11], s4      ; expect: valu-sgpr-vmem need=5 have=1 taken=1
    s_endpgm

;;; over_a_back_edge
    s_mov_b32 s9, 1
.Lloop:
    v_readlane_b32 s0, v1, s4                   ; expect: valu-lane-select need=4 have=2 taken=1
    v_readfirstlane_b32 s4, v0
    s_sub_u32 s9, s9, 1
    s_cbranch_scc0 .Lloop
    s_endpgm

;;; a_loop_with_two_entries
    ; no run
    s_cbranch_scc1 .Lsecond
.Lfirst:
    v_add_f32 v2, v1, v1                        ; expect: load-raw need=0
    s_cbranch_vccz .Lout
.Lsecond:
    ds_read_b32 v1, v0
    s_branch .Lfirst
.Lout:
    s_endpgm

;;; a_long_branch
    global_load_dword v1, v[2:3], off
    s_getpc_b64 s[4:5]
.Lhere:
    s_add_u32 s4, s4, .Lfar-.Lhere
    s_addc_u32 s5, s5, 0
    s_setpc_b64 s[4:5]
    s_waitcnt vmcnt(0)
.Lfar:
    v_mov_b32 v2, v1                            ; expect: load-raw taken=1
    s_endpgm

;;; a_long_branch_written_for_both_signs
    s_getpc_b64 s[4:5]
    s_add_i32 s6, .Lahead-.-4, 4
    s_cmp_ge_i32 s6, 0
    s_cbranch_scc1 .Lpositive
    s_abs_i32 s6, s6
    s_sub_u32 s4, s4, s6
    s_setpc_b64 s[4:5]
.Lpositive:
    s_add_u32 s4, s4, s6
    ds_read_b32 v1, v0
    s_setpc_b64 s[4:5]
    s_nop 0
.Lahead:
    s_nop 0
    s_nop 0
    v_mov_b32 v2, v1                            ; expect: load-raw
    s_endpgm

;;; into_a_callee_and_out_again
    v_readfirstlane_b32 s4, v0
    s_call_b64 s[30:31], the_callee
    v_readlane_b32 s0, v1, s5                   ; expect: valu-lane-select need=4 have=1
    s_endpgm

;;; the_callee
    ; run from its caller
    s_waitcnt 0
    v_readlane_b32 s0, v1, s4                   ; expect: valu-lane-select need=4 have=2
    v_readfirstlane_b32 s5, v0
    s_setpc_b64 s[30:31]

;;; a_return_goes_to_its_own_call
    s_call_b64 s[20:21], .Lsubroutine
    v_mov_b32 v2, v1
    ds_read_b32 v1, v0
    s_call_b64 s[20:21], .Lsubroutine
    v_mov_b32 v3, v1                            ; expect: load-raw taken=2
    s_endpgm
.Lsubroutine:
    s_setpc_b64 s[20:21]

;;; an_unknown_callee_waits_for_everything
    global_load_dword v1, v[2:3], off
    s_swappc_b64 s[30:31], s[4:5]
    v_mov_b32 v2, v1
    s_endpgm

;;; a_callee_whose_address_was_spilled
    s_getpc_b64 s[4:5]
.Lbase:
    s_add_u32 s4, s4, .Lspilled-.Lbase
    s_addc_u32 s5, s5, 0
    v_writelane_b32 v9, s4, 2
    v_writelane_b32 v9, s5, 3
    global_load_dword v1, v[2:3], off
    v_readlane_b32 s6, v9, 2
    v_readlane_b32 s7, v9, 3
    s_swappc_b64 s[30:31], s[6:7]
    s_endpgm
.Lspilled:
    v_mov_b32 v2, v1                            ; expect: load-raw
    s_setpc_b64 s[30:31]

;;; an_unknown_caller_waits_for_nothing
    global_load_dword v0, v[2:3], off
    s_setpc_b64 s[30:31]                        ; expect: load-raw check

;;; dead_code_spoils_nothing
    s_branch .Llive
    s_mov_b32 m0, 0
.Llive:
    s_movrels_b32 s0, s1
    s_endpgm

;;; a_nop_wraps_at_sixteen
    v_readfirstlane_b32 s4, v0
    s_nop 16
    v_readlane_b32 s0, v1, s4                   ; expect: valu-lane-select need=4 have=1
    s_endpgm

;;; branches_on_one_register_go_together
    s_cmp_eq_u32 s0, 0
    s_cbranch_scc1 .Lnothing_loaded
    ds_read_b32 v1, v0
.Lnothing_loaded:
    s_cmpk_lt_u32 s0, 1
    s_cbranch_scc1 .Lnothing_to_wait_for
    s_waitcnt lgkmcnt(0)
.Lnothing_to_wait_for:
    v_mov_b32 v2, v1
    s_endpgm

;;; but_not_past_a_write_of_it
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 .Lskipped
    ds_read_b32 v1, v0
.Lskipped:
    s_add_u32 s0, s0, 1
    s_cmp_lg_u32 s0, 0
    s_cbranch_scc1 .Lunwaited
    s_waitcnt lgkmcnt(0)
.Lunwaited:
    v_mov_b32 v2, v1                            ; expect: load-raw
    s_endpgm

;;; a_flag_goes_with_the_arm_that_set_it
    s_mov_b32 s0, 0
    s_cbranch_vccz .Lflag_set
    ds_read_b32 v1, v0
    s_movk_i32 s0, 1
.Lflag_set:
    s_cmp_eq_u32 s0, 0
    s_cbranch_scc1 .Lflag_clear
    s_waitcnt lgkmcnt(0)
.Lflag_clear:
    v_mov_b32 v2, v1
    s_endpgm

;;; a_computed_return_goes_where_its_path_says
    s_getpc_b64 s[20:21]
    s_branch .Lshared
    v_mov_b32 v2, v1
    s_getpc_b64 s[20:21]
    ds_read_b32 v1, v0
    s_sub_u32 s20, s20, -12
    s_branch .Lshared
    v_mov_b32 v3, v1                            ; expect: load-raw taken=2
    s_endpgm
.Lshared:
    s_add_u32 s22, s20, 4
    s_addc_u32 s23, s21, 0
    s_setpc_b64 s[22:23]

;;; an_salu_that_replaces_the_value_contests_the_rule
    v_readfirstlane_b32 s4, v0
    s_mul_i32 s4, s4, s5
    buffer_load_dword v1, off, s[8:11], s4      ; expect: valu-sgpr-vmem warning need=5 have=1
    v_readfirstlane_b32 s6, v0
    s_mul_i32 s7, s6, s5
    buffer_load_dword v2, off, s[8:11], s6      ; expect: valu-sgpr-vmem need=5 have=1
    s_endpgm

;;; but_only_on_its_own_path
    v_readfirstlane_b32 s4, v0
    s_cbranch_scc0 .Lunreplaced
    s_mul_i32 s4, s4, s5
.Lunreplaced:
    buffer_load_dword v1, off, s[8:11], s4      ; expect: valu-sgpr-vmem need=5 have=1
    s_endpgm
