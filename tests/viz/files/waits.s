; mcpu: gfx906
v_mov_b32 v0, -1
v_add_co_u32 v2, vcc, v0, v0
s_and_b64 s[2:3], vcc, exec
ds_read_b32 v4, v6
ds_read_b32 v5, v6
s_waitcnt lgkmcnt(1)
s_mov_b64 exec, 0xf0
s_nop 2
s_waitcnt lgkmcnt(0)
s_endpgm
