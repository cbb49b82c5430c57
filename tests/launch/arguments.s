; A kernel that does nothing, with arguments of every kind.
    .amdgcn_target "amdgcn-amd-amdhsa--gfx906"
    .text
    .globl _Z5scalePffi
    .p2align 8
    .type _Z5scalePffi,@function
_Z5scalePffi:
    s_endpgm

    .rodata
    .p2align 6
    .amdhsa_kernel _Z5scalePffi
        .amdhsa_group_segment_fixed_size 100
        .amdhsa_kernarg_size 72
        .amdhsa_user_sgpr_kernarg_segment_ptr 1
        .amdhsa_next_free_vgpr 4
        .amdhsa_next_free_sgpr 8
    .end_amdhsa_kernel

    .amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: _Z5scalePffi
    .symbol: _Z5scalePffi.kd
    .args:
      - {.name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global, .type_name: 'float*'}
      - {.name: factor, .offset: 8, .size: 4, .value_kind: by_value, .type_name: float}
      - {.name: tile, .offset: 12, .size: 4, .value_kind: dynamic_shared_pointer, .pointee_align: 64}
      - {.name: pair, .offset: 16, .size: 16, .value_kind: by_value}
      - {.offset: 32, .size: 4, .value_kind: hidden_block_count_x}
      - {.offset: 36, .size: 2, .value_kind: hidden_group_size_x}
      - {.offset: 38, .size: 2, .value_kind: hidden_remainder_x}
      - {.offset: 40, .size: 2, .value_kind: hidden_grid_dims}
      - {.offset: 44, .size: 4, .value_kind: hidden_dynamic_lds_size}
      - {.offset: 48, .size: 4, .value_kind: hidden_shared_base}
      - {.offset: 56, .size: 8, .value_kind: hidden_global_offset_x}
    .kernarg_segment_size: 64
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 100
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 128
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
...
    .end_amdgpu_metadata
