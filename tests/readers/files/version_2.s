; Code object 2, spelt as data because today's assemblers no longer have its directives.
; mcpu: gfx803
    .text
    .globl old
    .type old,@function
    .p2align 8
old:
    .long 1, 2              ; amd_kernel_code_t's version
    .short 1, 8, 0, 3       ; machine
    .quad 256, 0, 0, 0      ; entry offset
    .long 0x00ac0041, 0x90  ; rsrc1, rsrc2
    .long 0x001a0089        ; properties
    .long 32, 1024, 0       ; scratch, LDS, GDS
    .quad 16                ; kernarg size
    .zero 176
    s_nop 1
    s_endpgm

    .section .note, "a", @note
    .p2align 2
    .long 4, .Lend - .Lstart, 10
    .asciz "AMD"
.Lstart:
    .ascii "---\nVersion: [ 1, 0 ]\nKernels:\n  - Name: old\n    Attrs: { ReqdWorkGroupSize: [ 8, 4, 2 ] }\n    Args:\n"
    .ascii "      - { Name: n, Size: 4, Align: 4, ValueKind: ByValue }\n"
    .ascii "      - { Size: 8, Align: 8, ValueKind: DynamicSharedPointer, PointeeAlign: 16 }\n"
    .ascii "      - { Size: 8, Align: 8, ValueKind: HiddenGlobalOffsetX }\n"
    .ascii "    CodeProps: { KernargSegmentSize: 24, MaxFlatWorkGroupSize: 256 }\n...\n"
.Lend:
    .p2align 2
