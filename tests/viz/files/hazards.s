; mcpu: gfx906
v_mov_b32 v2, 71
global_store_dwordx4 v[0:1], v[2:5], off
v_mov_b32 v2, 73
s_mov_b32 s0, 20
again:
v_mul_f32 v7, v7, v7
s_sub_u32 s0, s0, 1
s_cmp_lg_u32 s0, 0
s_cbranch_scc1 again
v_readfirstlane_b32 s4, v0
s_nop 1
global_load_dword v6, v0, s[4:5]
s_endpgm
