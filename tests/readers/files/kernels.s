; A kernel and a function, with every kind of reference that a linker or a loader fills in.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack+"
    .file 1 "/src" "scale.cl"
    .text
    .globl scale
    .p2align 8
    .type scale,@function
scale:
    .loc 1 7 0
    s_getpc_b64 s[0:1]
    s_add_u32 s0, s0, table@rel32@lo+4
    s_addc_u32 s1, s1, table@rel32@hi+12
    .loc 1 9 0
    s_getpc_b64 s[2:3]
    s_add_u32 s2, s2, counter@gotpcrel32@lo+4
    s_addc_u32 s3, s3, counter@gotpcrel32@hi+12
    s_endpgm
    .size scale, . - scale

    .p2align 6
    .type helper,@function
helper:
    s_setpc_b64 s[30:31]
    .size helper, . - helper

    .data
    .p2align 3
table:
    .quad helper + 4
    .quad counter

    .bss
    .globl counter
    .p2align 2
counter:
    .zero 4

    .rodata
    .p2align 6
    .amdhsa_kernel scale
        .amdhsa_group_segment_fixed_size 512
        .amdhsa_private_segment_fixed_size 48
        .amdhsa_kernarg_size 12
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_next_free_vgpr 40
        .amdhsa_next_free_sgpr 20
        .amdhsa_accum_offset 12
    .end_amdhsa_kernel

    .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: scale
    .symbol: scale.kd
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 48
    .wavefront_size: 64
    .sgpr_count: 26
    .vgpr_count: 40
    .max_flat_workgroup_size: 128
    .reqd_workgroup_size: [64, 2, 1]
    .args:
      - {.name: x, .type_name: 'float*', .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.offset: 8, .size: 4, .value_kind: by_value}
      - {.offset: 16, .size: 4, .value_kind: hidden_block_count_x}
...
    .end_amdgpu_metadata
