/* What the random kernels of expressions_test.py stand on. It compiles for the host and for every GPU, and nothing in
 * it is undefined for any input. */
typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;
typedef _Float16 f16;
typedef float f32;
typedef double f64;
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef i16 i16x2 __attribute__((ext_vector_type(2)));
typedef u8 u8x4 __attribute__((ext_vector_type(4)));
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef f32 f32x2 __attribute__((ext_vector_type(2)));

#define AS(type, value) __builtin_bit_cast(type, value)

/* A NaN's bits are the machine's own affair. */
#define BITS(type, value) ((value) != (value) ? (type)7 : AS(type, value))
#define TO_INTEGER(type, value, low, high) ((value) > (low) && (value) < (high) ? (type)(value) : (type)3)

#ifdef __AMDGCN__
#define GLOBAL __attribute__((address_space(1)))
#else
#define GLOBAL
#endif

/* `shared` is the same for a whole wave, so that the compiler uses the scalar unit too. */
static inline __attribute__((always_inline)) void item(GLOBAL const u64 *own, GLOBAL const u64 *shared,
                                                       GLOBAL u64 *out);

#define RUN_ITEM(group, lane)                                                                                          \
    item(in + ((group)*64 + (lane)) * INPUTS, in + (group)*INPUTS, out + ((group)*64 + (lane)) * OUTPUTS)

#ifndef __AMDGCN__
void run(const u64 *in, u64 *out, u32 groups) {
    for (u32 id = 0; id < 64 * groups; id++)
        RUN_ITEM(id / 64, id % 64);
}
#elif defined(SHADER)
void run(GLOBAL const u64 *restrict in, GLOBAL u64 *restrict out, u32 group, u32 lane) {
    RUN_ITEM(group, lane);
}
#else
__attribute__((amdgpu_kernel)) void run(GLOBAL const u64 *restrict in, GLOBAL u64 *restrict out) {
    RUN_ITEM(__builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workitem_id_x());
}
#endif
