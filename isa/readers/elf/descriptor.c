/* The layouts are those of "Kernel Descriptor" in LLVM's AMDGPUUsage, and of AMDKernelCodeT.h. */
#include "isa/readers/elf/descriptor.h"

#include <string.h>

typedef struct Descriptor {
    uint32_t lds_bytes, scratch_bytes, kernarg_bytes, reserved0;
    uint64_t entry_offset;
    uint32_t reserved1[5];
    uint32_t rsrc3, rsrc1, rsrc2;
    uint16_t code_properties, preload;
    uint32_t reserved2;
} Descriptor;

/* The start of amd_kernel_code_t. */
typedef struct KernelCode {
    uint32_t version_major, version_minor;
    uint16_t machine_kind, machine_version[3];
    uint64_t entry_offset, prefetch_offset, prefetch_size, reserved;
    uint32_t rsrc1, rsrc2, code_properties;
    uint32_t scratch_bytes, lds_bytes, gds_bytes;
    uint64_t kernarg_bytes;
} KernelCode;

G_STATIC_ASSERT(sizeof(Descriptor) == DESCRIPTOR_SIZE);

enum {
    DESCRIPTOR_DYNAMIC_STACK = 1 << 11,
    KERNEL_CODE_DYNAMIC_STACK = 1 << 20,
    USER_SGPR_PROPERTIES = 0x3ff, /* the bits of amd_kernel_code_t's properties that ask for user SGPRs */
    MACHINE_KIND_AMDGPU = 1,
    PRELOAD_COUNT_BITS = 7,
};

static void count_registers(const Target *target, Kernel *kernel) {
    const unsigned vector_blocks = (kernel->rsrc1 & 0x3f) + 1, scalar_blocks = (kernel->rsrc1 >> 6 & 0xf) + 1;
    /* From gfx8 on, scalar registers are handed out in sixteens. */
    kernel->sgpr_count = target_in(target, SINCE(GFX8)) ? (scalar_blocks + 1) / 2 * 16 : scalar_blocks * 8;
    if (target_in(target, SINCE(GFX90A))) {
        const unsigned total = vector_blocks * 8, first_agpr = ((kernel->rsrc3 & 0x3f) + 1) * 4;
        kernel->vgpr_count = MIN(total, first_agpr);
        kernel->agpr_count = MIN(total - kernel->vgpr_count, VECTOR_FILE_SIZE);
    } else {
        kernel->vgpr_count = vector_blocks * 4;
        kernel->agpr_count = target_in(target, ONLY(GFX908)) ? kernel->vgpr_count : 0;
    }
}

static Kernel *kernel_new(const Program *program, Kernel kernel) {
    count_registers(&program->target, &kernel);
    return g_memdup2(&kernel, sizeof kernel);
}

Kernel *descriptor_read(const Program *program, uint64_t address, uint64_t *entry) {
    Descriptor record;
    const uint8_t *bytes = program_bytes(program, address, sizeof record);
    if (!bytes)
        return NULL;
    memcpy(&record, bytes, sizeof record);
    *entry = address + record.entry_offset;
    return kernel_new(program, (Kernel){
                                   .lds_bytes = record.lds_bytes,
                                   .scratch_bytes = record.scratch_bytes,
                                   .kernarg_bytes = record.kernarg_bytes,
                                   .rsrc1 = record.rsrc1,
                                   .rsrc2 = record.rsrc2,
                                   .rsrc3 = record.rsrc3,
                                   .code_properties = record.code_properties,
                                   .preload_offset = record.preload >> PRELOAD_COUNT_BITS,
                                   .preload_count = record.preload % (1 << PRELOAD_COUNT_BITS),
                                   .descriptor_address = address,
                                   .dynamic_stack = record.code_properties & DESCRIPTOR_DYNAMIC_STACK,
                               });
}

Kernel *kernel_code_read(const Program *program, uint64_t address, uint64_t *entry) {
    KernelCode record;
    const uint8_t *bytes = program_bytes(program, address, KERNEL_CODE_SIZE);
    if (!bytes)
        return NULL;
    memcpy(&record, bytes, sizeof record);
    if (record.version_major != 1 || record.machine_kind != MACHINE_KIND_AMDGPU ||
        record.entry_offset < KERNEL_CODE_SIZE)
        return NULL;
    *entry = address + record.entry_offset;
    return kernel_new(program, (Kernel){
                                   .lds_bytes = record.lds_bytes,
                                   .scratch_bytes = record.scratch_bytes,
                                   .kernarg_bytes = MIN(record.kernarg_bytes, UINT32_MAX),
                                   .rsrc1 = record.rsrc1,
                                   .rsrc2 = record.rsrc2,
                                   .rsrc3 = 0x3f, /* it has no such field, so no VGPR is an AGPR */
                                   .code_properties = record.code_properties & USER_SGPR_PROPERTIES,
                                   .descriptor_address = address,
                                   .dynamic_stack = record.code_properties & KERNEL_CODE_DYNAMIC_STACK,
                               });
}
