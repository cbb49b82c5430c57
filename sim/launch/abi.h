/* What the runtime and the command processor give a kernel, as LLVM's AMDGPUUsage describes it. */
#pragma once

#include "sim/launch/launch.h"

enum { MOST_ARGUMENT_BYTES = 16 << 20 };

/* A launch of `program` with its image loaded and no dispatch. It borrows the program. NULL on failure. */
Launch *launch_create(const Program *program, bool bare, Diag *diag);

/* space_add, for the launch's space. */
Region *launch_add_region(Launch *launch, const char *name, RegionKind kind, uint64_t size, Span at, Diag *diag);

/* A new dispatch of one wave of `entry`. It lasts until the next is added. */
Dispatch *launch_add_dispatch(Launch *launch, const Function *entry, bool bare);

void dispatch_preset(Dispatch *dispatch, Reg reg, PresetSource source, uint32_t value);

/* Presets EXEC and MODE, which is all that a bare program gets. */
void abi_start_control(Dispatch *dispatch);

/* Completes the dispatch of a kernel, whose sizes are settled: adds the hidden arguments to `arguments`, puts them,
 * the packet and the queue in memory, and presets the registers that the descriptor asks for. */
bool abi_start_kernel(Launch *launch, Dispatch *dispatch, unsigned dimensions, GByteArray *arguments, Span at,
                      Diag *diag);

static inline bool argument_is_hidden(const KernelArgument *argument) {
    return g_str_has_prefix(argument->kind, "hidden_");
}

static inline bool argument_is_buffer(const KernelArgument *argument) {
    return g_str_equal(argument->kind, "global_buffer") && argument->size == sizeof(uint64_t);
}

static inline bool argument_is_lds(const KernelArgument *argument) {
    return g_str_equal(argument->kind, "dynamic_shared_pointer");
}

/* The descriptor of `size` bytes at `address`, with no stride and 32-bit elements. */
void abi_raw_buffer(uint64_t address, uint64_t size, uint32_t descriptor[4]);
