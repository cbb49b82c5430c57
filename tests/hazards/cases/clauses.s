; target: gfx900:xnack+ gfx950:xnack+

;;; a_long_clause_is_remembered
    global_load_dword v20, v[0:1], off
    .irp n, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41
    global_load_dword v\n, v[2:3], off
    .endr
    global_load_dword v0, v[2:3], off           ; expect: vmem-clause need=1 have=0
    s_endpgm

;;; any_other_instruction_ends_it
    global_load_dword v20, v[0:1], off
    s_load_dword s0, s[4:5], 0
    global_load_dword v0, v[2:3], off
    s_load_dword s4, s[6:7], 0
    s_endpgm

;;; a_label_does_not
    s_cbranch_scc1 .Linside
    s_load_dword s0, s[4:5], 0
.Linside:
    s_load_dword s4, s[6:7], 0                  ; expect: smem-clause
    s_endpgm

;;; a_store_is_exposed_for_certain_once_a_load_follows
    global_store_dword v[0:1], v4, off
    global_load_dword v0, v[2:3], off           ; expect: vmem-clause warning
    global_load_dword v4, v[2:3], off           ; expect: vmem-clause
    s_endpgm
