;;; an offset counts dwords before gfx8
; mcpu: gfx600 gfx700
    s_load_dwordx2 s[8:9], s[0:1], 3
    s_movk_i32 s10, 22                      ; in bytes, and the low two bits are ignored
    s_nop 4
    s_load_dword s11, s[0:1], s10
; s8 == 3
; s9 == 4
; s11 == 5

;;; both offsets add up, and the immediate is signed
    s_movk_i32 s10, 64
    s_load_dwordx16 s[16:31], s[0:1], s10 offset:-8
; s16 == 14
; s31 == 29

;;; a buffer load is range-checked by dword
; mcpu: gfx803 gfx942
    s_movk_i32 s6, 24
    s_buffer_load_dwordx4 s[8:11], s[4:7], 16
; s9 == 5
; s10 == 0

;;; stores, atomics and cache control
    s_movk_i32 s8, 100
    s_movk_i32 s9, 101
    s_movk_i32 s10, 7
    s_movk_i32 s12, 50
    s_movk_i32 s13, 5
    s_store_dwordx2 s[8:9], s[0:1], 0
    s_atomic_add s10, s[0:1], 12 glc
    s_buffer_atomic_cmpswap s[12:13], s[4:7], 20
    s_buffer_atomic_cmpswap s[12:13], s[4:7], 24
    s_dcache_wb
    s_dcache_inv
    buffer_wbinvl1
; s10 == 3
; data == {0: 100, 1: 101, 3: 10, 5: 50}.get(i, i)

;;; scalar scratch is the wave's, with the register offset counted for 64 lanes
; mcpu: gfx942
; kernel: scratch=8
    s_mov_b64 s[2:3], flat_scratch
    scratch_store_dword off, v0, off offset:4
    s_waitcnt vmcnt(0)
    s_mov_b32 s9, 4
    s_scratch_load_dword s8, s[2:3], s9 offset:20
; s8 == 5

;;; a load that a compiler may have widened is in bounds
; kernel:
    s_load_dwordx4 s[8:11], s[0:1], 2036
    s_load_dwordx4 s[12:15], s[0:1], 2040   ; expect: global-bounds
    s_load_dword s16, s[0:1], 2048          ; expect: global-bounds
    s_store_dword s0, s[0:1], 2048          ; expect: global-bounds
    s_load_dword s17, s[20:21], 0           ; expect: global-bounds ; expect: uninitialized
; s10 == 511
; s11 == 0

;;; a vector store overtakes a scalar load of its bytes
    s_load_dwordx2 s[8:9], s[0:1], 248
    global_store_dword v1, v0, s[0:1] offset:256
    global_store_dword v1, v0, s[0:1] offset:252    ; expect: smem-store-war lanes=1
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v0, s[0:1]
