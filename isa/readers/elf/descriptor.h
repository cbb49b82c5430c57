/* The two records that tell the hardware how to start a kernel. */
#pragma once

#include "isa/program.h"

enum { DESCRIPTOR_SIZE = 64, KERNEL_CODE_SIZE = 256 };

/* Each returns a new Kernel and where its code starts, or NULL if `address` holds no such record. */
Kernel *descriptor_read(const Program *program, uint64_t address, uint64_t *entry);
Kernel *kernel_code_read(const Program *program, uint64_t address, uint64_t *entry); /* amd_kernel_code_t */
