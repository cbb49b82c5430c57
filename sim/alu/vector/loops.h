/* The loop that the compiler turns into host vector instructions. For *_lanes.c files. */
#pragma once

#include "sim/alu/bits.h"
#include "sim/exec/lane_mask.h"

/* A lane touches only its own elements, so the loop may write what it reads. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* a few rare loops cannot be vectorised */
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Unrolled, the loop has no branch left. */
#if defined(__AVX2__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define UNROLLED _Pragma("GCC unroll 8")
/* With more, eight lanes would be unrolled before they are vectorised. */
#define UNROLLED_PAIR _Pragma("GCC unroll 2")
#else
#define UNROLLED
#define UNROLLED_PAIR
#endif

#define FOR_ALL_LANES(lane) LANES_ARE_INDEPENDENT UNROLLED FOR_EACH_LANE (lane)
#define FOR_ALL_LANES_COMPACTLY(lane) LANES_ARE_INDEPENDENT FOR_EACH_LANE (lane)

#if defined(__AVX512F__)
enum { HOST_LANES = 16 };
#elif defined(__AVX2__)
enum { HOST_LANES = 8 };
#else
enum { HOST_LANES = 4 };
#endif

/* One of the host's vector registers. */
typedef uint32_t HostDwords __attribute__((vector_size(HOST_LANES * sizeof(uint32_t))));

/* Starts the definition of a LaneKernel. */
#define LANE_KERNEL(name)                                                                                              \
    static LaneMask name(G_GNUC_UNUSED Lanes *out, G_GNUC_UNUSED const Lanes *in_a, G_GNUC_UNUSED const Lanes *in_b,   \
                         G_GNUC_UNUSED const Lanes *in_c, G_GNUC_UNUSED LaneMask flags, G_GNUC_UNUSED uint32_t mode)

/* Copies the lanes of `mask`, in each of `dwords` registers. */
ALWAYS_INLINE void merge_registers(Lanes *to, const Lanes *from, unsigned dwords, LaneMask mask) {
    for (unsigned dword = 0; dword < dwords; dword++)
        lanes_merge(&to[dword], &from[dword], mask);
}
