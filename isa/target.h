/* The processors, and what sets them apart. */
#pragma once

#include "base/diag.h"

/* The columns of the rule tables. Processors of one family share their hazards and counters. */
typedef enum Family { GFX6, GFX7, GFX8, GFX9, GFX908, GFX90A, GFX942, GFX950, FAMILY_COUNT } Family;

typedef uint16_t FamilySet;
#define ONLY(family) ((FamilySet)(1u << (family)))
#define BETWEEN(first, last) ((FamilySet)((2u << (last)) - (1u << (first))))
#define SINCE(first) BETWEEN(first, FAMILY_COUNT - 1)
#define ALL_FAMILIES SINCE(GFX6)

/* Instruction sets, in an order such that each instruction exists on one unbroken run of them.
 * ISA_GFX9 and ISA_GFX94 are the generic targets'. */
typedef enum Isa {
    ISA_GFX6,
    ISA_GFX7,
    ISA_GFX8,
    ISA_GFX9,
    ISA_GFX900,
    ISA_GFX904,
    ISA_GFX906,
    ISA_GFX908,
    ISA_GFX90A,
    ISA_GFX94,
    ISA_GFX942,
    ISA_GFX950,
    ISA_COUNT
} Isa;

typedef uint16_t IsaSet;
#define ISA_SPAN(first, last) ((IsaSet)((2u << (last)) - (1u << (first))))

typedef struct Processor {
    const char *name; /* "gfx906", "gfx9-4-generic" */
    Family family;
    FamilySet runs_on; /* more than one family for a generic target */
    uint8_t elf_mach;  /* EF_AMDGPU_MACH_* */
    uint8_t wave_lanes;
    bool has_xnack, has_sramecc;
    bool unpacked_d16; /* 16-bit buffer and image data takes a register for each component */
    Isa isa;
    const char *aliases[3]; /* LLVM's other names for it */
} Processor;

typedef enum Setting { SETTING_ANY, SETTING_OFF, SETTING_ON } Setting;

typedef struct Target {
    const Processor *processor;
    Setting xnack, sramecc; /* SETTING_OFF where the processor lacks the feature */
} Target;

static inline bool target_in(const Target *target, FamilySet families) {
    return families & ONLY(target->processor->family);
}

/* Takes "gfx90a", "gfx90a:sramecc+:xnack-", LLVM's names such as "tahiti", in any case, and with a triple in front. */
bool target_parse(const char *name, Target *target, Span at, Diag *diag);

/* An AMD GPU that gcnsim knows of and does not model, such as gfx1030. */
bool target_is_unsupported(const char *name);

/* From an ELF header's e_flags and ABI version. Where it fails, `name` still says what the flags ask for. */
bool target_from_elf(uint32_t flags, unsigned abi_version, Target *target, const char **name);

/* "gfx90a:xnack+". The string is interned. */
const char *target_name(const Target *target);

/* Whether `--mcpu wanted` picks `offered`: a setting that either leaves open matches both ways. */
bool target_picks(const Target *wanted, const Target *offered);

/* Every supported processor, oldest first. */
const Processor *processor_list(size_t *count);

typedef enum Counter { COUNTER_VM, COUNTER_EXP, COUNTER_LGKM, COUNTER_COUNT } Counter;

/* The operand of s_waitcnt. A count at counter_limit does not wait. */
typedef struct WaitCounts {
    uint8_t count[COUNTER_COUNT];
} WaitCounts;

unsigned counter_limit(const Target *target, Counter counter);
WaitCounts waitcnt_decode(const Target *target, uint16_t immediate);
uint16_t waitcnt_encode(const Target *target, WaitCounts counts);

/* The operand of an s_waitcnt that waits for nothing. */
static inline WaitCounts no_wait(const Target *target) {
    return waitcnt_decode(target, UINT16_MAX);
}

static inline uint16_t no_wait_immediate(const Target *target) {
    return waitcnt_encode(target, no_wait(target));
}

/* "vmcnt" and its kin. */
extern const char *const counter_names[COUNTER_COUNT];

/* The most wait states that one s_nop gives. Its operand wraps at this number. */
unsigned longest_nop(const Target *target);
