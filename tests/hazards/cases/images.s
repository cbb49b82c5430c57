; target: gfx900:xnack+ gfx908:xnack+

;;; the_stated_width_is_read
    ds_read_b32 v3, v8
    image_load v10, v2, s[0:7] dmask:1
    image_load v11, v[2:3], s[0:7] dmask:1                      ; expect: load-raw
    s_nop 0
    image_store v[12:15], v[2:3], s[0:7] dmask:0xf unorm        ; expect: load-raw
    s_endpgm

;;; a_macro_states_each_width
    .macro fetch result, first, count
    image_load v\result, v[\first:\first+\count-1], s[0:7] dmask:1
    .endm
    .macro narrow_then_wide
    fetch 10, 2, 1
    fetch 10, 2, 3
    .endm
    ds_read_b32 v4, v8
    fetch 11, 2, 2
    narrow_then_wide                                            ; expect: load-raw
    s_endpgm

;;; eight_may_be_rounded_up_from_six_or_seven
    ds_read_b32 v5, v20
    ds_read_b32 v6, v20
    ds_read_b32 v7, v20
    image_sample_d v10, v[0:7], s[0:7], s[8:11] dmask:1         ; expect: load-raw ; expect: load-raw warning
    s_endpgm

;;; no_image_has_a_fourth_coordinate_without_da
    ds_read_b32 v4, v20
    ds_read_b32 v5, v20
    image_load v10, v[2:5], s[0:7] dmask:1                      ; expect: load-raw
    s_endpgm

;;; a_width_too_small_for_the_opcode_says_nothing
    ds_read_b32 v1, v20
    ds_read_b32 v2, v20
    ds_read_b32 v3, v20
    image_gather4 v[12:15], v0, s[0:7], s[8:11] dmask:1         ; expect: load-raw ; expect: load-raw warning
    s_endpgm

;;; an_encoding_gives_a_least_and_a_most
    ds_read_b32 v2, v20
    ds_read_b32 v4, v20
    ds_read_b32 v5, v20
    ; image_load v10, v2, s[0:7] dmask:1
    .long 0xf0000100, 0x00000a02                                ; expect: load-raw ; expect: load-raw warning
    s_endpgm

;;; a_disassembler_states_no_width
    ds_read_b32 v3, v20
    image_load v10, v2, s[0:7] dmask:0x1 // 000000000008: F0000100 00000A02 ; expect: load-raw warning
    s_endpgm

;;; lwe_returns_a_status
    image_load v10, v2, s[0:7] dmask:1 lwe
    v_mov_b32 v0, v11                                           ; expect: load-raw
    v_mov_b32 v0, v12
    s_endpgm

;;; a_clause_must_keep_every_coordinate
    image_load v10, v[2:3], s[0:7] dmask:1
    global_load_dword v4, v[8:9], off
    global_load_dword v3, v[8:9], off                           ; expect: vmem-clause
    s_endpgm

;;; and_perhaps_those_that_are_not_stated
    image_load_mip v10, v2, s[0:7] dmask:1
    global_load_dword v6, v[8:9], off
    global_load_dword v5, v[8:9], off                           ; expect: vmem-clause warning
    s_endpgm

;;; a_doubtful_row_does_not_hide_a_sure_one
    image_load_mip v2, v2, s[0:7] dmask:1
    global_load_dword v5, v[8:9], off                           ; expect: vmem-clause
    s_endpgm
