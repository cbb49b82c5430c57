/* Wait states around dot and matrix instructions. D is the result; A, B and C are the sources. */
#include "sim/hazards/rules/tables.h"

// clang-format off
#define P BY_PASSES
#define P3(two, eight, sixteen) BY_PASSES(two, NO_SUCH_PASSES, eight, sixteen)

#define RESULT_OF(text, classes) {text " writes D", classes, AS(DST)}
#define MFMA_RESULT    RESULT_OF("an MFMA", ANY_MFMA)
#define XDL_RESULT     RESULT_OF("an XDL MFMA", IS(XDL))
#define SGEMM_RESULT   RESULT_OF("an f32 MFMA", IS(SGEMM))
#define DGEMM16_RESULT RESULT_OF("an f64 16x16x4 MFMA", IS(DGEMM16))
#define DGEMM4_RESULT  RESULT_OF("an f64 4x4x4 MFMA", IS(DGEMM4))
#define DOT_RESULT     {"v_dot writes a VGPR", IS(DOT), AS(DST)}
#define ACC_RESULT     {"v_accvgpr_write writes an AGPR", IS(ACC_WRITE), AS(DST)}
#define ACC_READ_RESULT {"v_accvgpr_read writes a VGPR", IS(ACC_READ), AS(DST)}
#define XDL_READS_C    {"an XDL MFMA reads C", IS(XDL), AS(SRC2)}
#define PLAIN_RESULT(files, others) {"a VALU other than an MFMA writes a VGPR", IS(VALU), WRITES | (files), .but = ANY_MFMA | (others)}

#define AS_C(text, classes) {text, classes, AS(SRC2)}
#define AS_FACTOR    {"an MFMA reads it as A, B, index or scale", ANY_MFMA, SOURCES & ~AS(SRC2)}
#define GEMM_AS_C    AS_C("an f32 or f64 MFMA reads it as C", IS(SGEMM) | ANY_DGEMM)
#define MIXED_C(text, classes) AS_C("an MFMA with another opcode and " text " reads exactly that range as C", classes)
#define MFMA_READS   {"an MFMA reads it", ANY_MFMA, READS}
#define VALU_READS   {"a VALU reads it", IS(VALU), READS, .but = ANY_MFMA}
#define VALU_WRITES  {"a VALU overwrites it", IS(VALU), WRITES, .but = ANY_MFMA}
#define VALU_USES    {"a VALU reads or overwrites it", IS(VALU), ALL_USES, .but = ANY_MFMA}
#define MEMORY_READS {"a VMEM, DS or export instruction reads it", ANY_VECTOR_MEMORY, READS}
#define LOAD_WRITES  {"a load overwrites it", IS(LOAD), WRITES}

#define XDL_OVERLAP   FROM_GFX90A(P3(2, 8, 16), P(3, 5, 9, 17), P(4, 6, 10, 18))
#define XDL_DONE      FROM_GFX90A(P3(5, 11, 19), P(5, 7, 11, 19), P(5, 8, 12, 20))
#define SGEMM_OVERLAP FROM_GFX942(P3(2, 8, 16))
#define SGEMM_DONE    FROM_GFX942(P3(4, 10, 18))

#define SETS_V1  "v_mov_b32 v1, 0\n"
#define DOT      "v_dot2_f32_f16 v1, v8, v9, v10\n"
#define OLD(c)   "v_mfma_f32_16x16x4f32 a[0:3], v8, v9, " c "\n"
#define XDL(c)   "v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[10:11], " c "\n"
#define SMALL(c) "v_mfma_f32_4x4x4_16b_f16 v[0:3], v[8:9], v[10:11], " c "\n"
#define SGEMM(c) "v_mfma_f32_16x16x4_f32 v[0:3], v8, v9, " c "\n"
#define SMALL_SGEMM(c) "v_mfma_f32_4x4x1_16b_f32 v[0:3], v8, v9, " c "\n"
#define DGEMM16  "v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[10:11], 0\n"
#define DGEMM4   "v_mfma_f64_4x4x4_4b_f64 v[0:1], v[8:9], v[10:11], 0\n"
#define V1_AS_A  "v_mfma_f32_16x16x4_f32 v[12:15], v1, v9, 0"
#define READS_V1 "v_add_f32 v12, v1, v13"
#define STORES_V1 "global_store_dword v[12:13], v1, off"
#define LOADS_V1 "global_load_dword v1, v[12:13], off"
#define EQUAL_PASSES "The manuals forward between equal passes. LLVM pull request 218363 pads any change of opcode."
#define INFERRED "The manuals forward only between equal passes; using the overlap's number is an inference. LLVM 22 does not pad it."

static const Rule rows[] = {
    {"valu-mfma", PLAIN_RESULT(IN_VECTOR, IS(DOT)), MFMA_READS,
     FROM_GFX90A(2, 2, 2), MANUAL | LLVM | ROCROLLER, SETS_V1 V1_AS_A, "AGPRs count too. For v_dot, see dot-mfma."},
    {"valu-mfma", PLAIN_RESULT(IN_VGPR, 0), MFMA_READS,
     ON_GFX908(2), MANUAL | LLVM | ROCROLLER, "v_mov_b32 v8, 0\n" OLD("a[8:11]")},
    {"exec-mfma", VALU_WRITES_EXEC, {"any MFMA", ANY_MFMA},
     {[GFX908] = 4, 4, 4, 4}, MANUAL | LLVM | ROCROLLER, SETS_EXEC XDL("0")},
    {"mfma-c-mixed", XDL_RESULT, MIXED_C("other passes", IS(XDL)),
     {[GFX908] = 2, P3(2, 8, 16), P(3, 5, 9, 17), P(4, 6, 10, 18)}, MANUAL, XDL("0") SMALL("v[0:3]"), INFERRED,
     .when = chains_other_passes},
    {"mfma-c-mixed", SGEMM_RESULT, MIXED_C("other passes", IS(SGEMM)),
     SGEMM_OVERLAP, MANUAL, SGEMM("0") SMALL_SGEMM("v[0:3]"), .when = chains_other_passes},
    {"mfma-c-mixed", XDL_RESULT, MIXED_C("equal passes", IS(XDL)),
     {[GFX908] = Q(2), Q(P3(2, 8, 16)), Q(P(3, 5, 9, 17)), Q(P(4, 6, 10, 18))}, LATER_LLVM,
     XDL("0") "v_mfma_f32_16x16x16_bf16 v[0:3], v[8:9], v[10:11], v[0:3]", EQUAL_PASSES, .when = chains_other_opcode},
    {"dot-same-ab", DOT_RESULT, {"the same opcode reads it as A or B", IS(DOT), AS(SRC0) | AS(SRC1)},
     FROM_GFX90A(3, 3, 3), MANUAL | LLVM | ROCROLLER, DOT "v_dot2_f32_f16 v2, v1, v9, v10",
     "The same opcode may read it as C, or overwrite it, at once.", .when = same_opcode},
    {"dot-other-read", DOT_RESULT, {"another opcode reads it", ANY_VECTOR, READS, .but = ANY_MFMA},
     FROM_GFX90A(3, 3, 3), MANUAL | LLVM | ROCROLLER, DOT READS_V1, .when = other_opcode},
    {"dot-other-write", DOT_RESULT, {"another opcode overwrites it", ANY_VECTOR, WRITES, .but = ANY_MFMA},
     FROM_GFX90A(3, 3, 3), MANUAL | LLVM | ROCROLLER, DOT SETS_V1, .when = other_opcode},
    {"dot-mfma", DOT_RESULT, MFMA_READS, FROM_GFX90A(3, 3, 3), MANUAL, DOT V1_AS_A, "LLVM 22 does not pad it."},

    {"valu-accwrite", PLAIN_RESULT(IN_VGPR, 0), {"v_accvgpr_write reads it", IS(ACC_WRITE), READS},
     ON_GFX908(2), MANUAL | LLVM | ROCROLLER, SETS_V1 "v_accvgpr_write_b32 a0, v1"},
    {"exec-accwrite", VALU_WRITES_EXEC, {"v_accvgpr_write", IS(ACC_WRITE)},
     ON_GFX908(4), MANUAL | LLVM | ROCROLLER, SETS_EXEC "v_accvgpr_write_b32 a0, v1"},
    {"mfma908-c-overlap", MFMA_RESULT, AS_C("an MFMA reads another, overlapping range as C", ANY_MFMA),
     ON_GFX908(2), MANUAL | LLVM | ROCROLLER, OLD("a[8:11]") OLD("a[2:5]"), .when = other_range},
    {"mfma908-ab", MFMA_RESULT, AS_FACTOR,
     ON_GFX908(4), MANUAL | LLVM | ROCROLLER, OLD("a[8:11]") "v_mfma_f32_16x16x4f32 a[4:7], a1, v9, a[4:7]"},
    {"mfma908-accread", MFMA_RESULT, {"v_accvgpr_read reads it", IS(ACC_READ), READS},
     ON_GFX908(P3(4, 10, 18)), MANUAL | LLVM | ROCROLLER, OLD("a[8:11]") "v_accvgpr_read_b32 v0, a1"},
    {"mfma908-accwrite", MFMA_RESULT, {"v_accvgpr_write overwrites it", IS(ACC_WRITE), WRITES},
     ON_GFX908(P3(1, 7, 15)), MANUAL | LLVM | ROCROLLER, OLD("a[8:11]") "v_accvgpr_write_b32 a1, v0"},
    {"mfma908-c-war", {"an MFMA reads C", ANY_MFMA, AS(SRC2)}, {"v_accvgpr_write overwrites it", IS(ACC_WRITE), WRITES},
     ON_GFX908(P3(0, 5, 13)), MANUAL | LLVM | ROCROLLER, OLD("a[4:7]") "v_accvgpr_write_b32 a5, v0", .when = is_not_also_result},
    {"accwrite-mfma-c", ACC_RESULT, AS_C("an MFMA reads it as C", ANY_MFMA),
     ON_GFX908(1), MANUAL | LLVM | ROCROLLER, "v_accvgpr_write_b32 a1, v0\n" OLD("a[0:3]")},
    {"accwrite-mfma-ab", ACC_RESULT, AS_FACTOR,
     ON_GFX908(3), MANUAL | LLVM | ROCROLLER, "v_accvgpr_write_b32 a1, v0\nv_mfma_f32_16x16x4f32 a[4:7], a1, v9, a[4:7]"},
    {"accwrite-accread", ACC_RESULT, {"v_accvgpr_read reads it", IS(ACC_READ), READS},
     ON_GFX908(3), MANUAL | LLVM | ROCROLLER, "v_accvgpr_write_b32 a1, v0\nv_accvgpr_read_b32 v2, a1"},
    {"accread-mem", ACC_READ_RESULT, {"a VMEM or DS instruction reads it", IS(VMEM) | IS(DS), READS},
     ON_GFX908(2), LLVM, "v_accvgpr_read_b32 v1, a0\n" STORES_V1, .when = is_no_late_lds_data},
    {"accread-mem", ACC_READ_RESULT, {"an LDS write has it as the third or fourth dword of its data", IS(DS), AS(DATA)},
     ON_GFX908(Q(2)), LLVM, "v_accvgpr_read_b32 v3, a0\nds_write_b128 v4, v[0:3]",
     "Only LLVM has the rule, and MIOpen's kernels do not pad this case."},
    {"valu-acc-mem", PLAIN_RESULT(IN_VGPR, IS(ACC_READ)),
     {"a VMEM or DS instruction reads it, with only v_accvgpr_read or v_accvgpr_write between", IS(VMEM) | IS(DS), READS},
     ON_GFX908(2), LLVM, SETS_V1 "v_accvgpr_read_b32 v2, a0\n" STORES_V1, "With nothing between, it is safe.",
     .stages = STAGE(BRIDGED), .bridge = IS(ACC_READ) | IS(ACC_WRITE)},

    {"xdl-c-same", XDL_RESULT, AS_C("an XDL MFMA with equal passes reads exactly that range as C", IS(XDL)),
     FROM_GFX942(P(2, 0, 0, 0)), MANUAL | LLVM | ROCROLLER, SMALL("0") SMALL("v[0:3]"),
     "XDL is every MFMA and SMFMAC but those on f64 and, from gfx942 on, those on f32.", .when = chains_equal_passes},
    {"xdl-c-xdl", XDL_RESULT, AS_C("an XDL MFMA reads another, overlapping range as C", IS(XDL)),
     XDL_OVERLAP, MANUAL | LLVM | ROCROLLER, XDL("0") XDL("v[2:5]"), .when = other_range},
    {"xdl-c-gemm", XDL_RESULT, GEMM_AS_C,
     FROM_GFX90A(P3(3, 9, 17), P(3, 5, 9, 17), P(3, 6, 10, 18)), MANUAL | LLVM | ROCROLLER, XDL("0") SGEMM("v[2:5]"),
     "LLVM 22 does not pad it where the ranges are the same."},
    {"xdl-ab", XDL_RESULT, AS_FACTOR, XDL_DONE, MANUAL | LLVM | ROCROLLER, XDL("0") V1_AS_A},
    {"xdl-valu-read", XDL_RESULT, VALU_READS, XDL_DONE, MANUAL | LLVM | ROCROLLER, XDL("0") READS_V1},
    {"xdl-valu-write", XDL_RESULT, VALU_WRITES, XDL_DONE, MANUAL | LLVM | ROCROLLER, XDL("0") SETS_V1},
    {"xdl-mem-read", XDL_RESULT, MEMORY_READS, XDL_DONE, MANUAL | LLVM | ROCROLLER, XDL("0") STORES_V1},
    {"xdl-c-war", XDL_READS_C, VALU_WRITES,
     FROM_GFX90A(P3(1, 7, 15), P(1, 3, 7, 15), P(1, 3, 7, 15)), MANUAL | LLVM | ROCROLLER, XDL("v[4:7]") "v_mov_b32 v5, 0",
     .when = is_not_also_result},
    {"xdl-c-war", XDL_READS_C, VALU_WRITES,
     {[GFX90A] = Q(P3(1, 11, 19))}, MANUAL | ROCROLLER, "v_mfma_f32_16x16x4f32 v[0:3], v8, v9, v[4:7]\ns_nop 6\nv_mov_b32 v5, 0",
     "The CDNA2 manual asks for more than LLVM and the later manuals do.", .when = is_not_also_result},

    {"sgemm-c-same", SGEMM_RESULT, AS_C("an f32 MFMA with equal passes reads exactly that range as C", IS(SGEMM)),
     FROM_GFX942(P3(2, 0, 0)), MANUAL | LLVM, SMALL_SGEMM("0") SMALL_SGEMM("v[0:3]"), .when = chains_equal_passes},
    {"sgemm-c-gemm", SGEMM_RESULT, AS_C("an f32 or f64 MFMA reads another, overlapping range as C", IS(SGEMM) | ANY_DGEMM),
     SGEMM_OVERLAP, MANUAL | LLVM | ROCROLLER, SGEMM("0") SGEMM("v[2:5]"), .when = other_range},
    {"sgemm-c-xdl", SGEMM_RESULT, AS_C("an XDL MFMA reads another, overlapping range as C", IS(XDL)),
     {[GFX942] = Q(P3(2, 8, 16))}, MANUAL | ROCROLLER, SGEMM("0") XDL("v[2:5]"),
     "LLVM 22 and the CDNA4 manual ask for none.", .when = other_range},
    {"sgemm-ab", SGEMM_RESULT, AS_FACTOR, SGEMM_DONE, MANUAL | LLVM | ROCROLLER, SGEMM("0") V1_AS_A},
    {"sgemm-valu", SGEMM_RESULT, VALU_USES, SGEMM_DONE, MANUAL | LLVM, SGEMM("0") READS_V1},
    {"sgemm-mem-read", SGEMM_RESULT, MEMORY_READS, SGEMM_DONE, MANUAL | LLVM, SGEMM("0") STORES_V1},

    {"dgemm16-c", DGEMM16_RESULT, GEMM_AS_C, FROM_GFX90A(9, 9, 17), MANUAL | LLVM | ROCROLLER,
     DGEMM16 "v_mfma_f64_4x4x4_4b_f64 v[12:13], v[8:9], v[10:11], v[0:1]", "The same range needs none.", .when = other_range},
    {"dgemm16-ab", DGEMM16_RESULT, AS_FACTOR, FROM_GFX90A(11, 11, 19), MANUAL | LLVM | ROCROLLER, DGEMM16 V1_AS_A},
    {"dgemm16-valu-read", DGEMM16_RESULT, VALU_READS, FROM_GFX90A(11, 11, 19), MANUAL | LLVM | ROCROLLER, DGEMM16 READS_V1},
    {"dgemm16-valu-write", DGEMM16_RESULT, VALU_WRITES, FROM_GFX90A(11, 11, 19), MANUAL | LLVM | ROCROLLER, DGEMM16 SETS_V1,
     "LLVM 22 pads only 11 on gfx950."},
    {"dgemm16-mem-read", DGEMM16_RESULT, MEMORY_READS, FROM_GFX90A(18, 18, 18), MANUAL | LLVM | ROCROLLER, DGEMM16 STORES_V1},
    {"dgemm4-c", DGEMM4_RESULT, GEMM_AS_C, FROM_GFX90A(4, 4, 4), MANUAL | LLVM | ROCROLLER,
     DGEMM4 "v_mfma_f64_4x4x4_4b_f64 v[0:1], v[8:9], v[10:11], v[0:1]"},
    {"dgemm4-ab", DGEMM4_RESULT, AS_FACTOR, FROM_GFX90A(6, 6, 6), MANUAL | LLVM | ROCROLLER, DGEMM4 V1_AS_A},
    {"dgemm4-valu", DGEMM4_RESULT, VALU_USES, FROM_GFX90A(6, 6, 6), MANUAL | LLVM | ROCROLLER, DGEMM4 READS_V1},
    {"dgemm4-mem-read", DGEMM4_RESULT, MEMORY_READS, FROM_GFX90A(9, 9, 9), MANUAL | LLVM | ROCROLLER, DGEMM4 STORES_V1},

    {"mfma-load-write", XDL_RESULT, LOAD_WRITES, XDL_DONE, LLVM, XDL("0") LOADS_V1,
     "LLVM treats a load as it does a VALU write."},
    {"mfma-load-write", SGEMM_RESULT, LOAD_WRITES, SGEMM_DONE, LLVM, SGEMM("0") LOADS_V1},
    {"mfma-load-write", DGEMM16_RESULT, LOAD_WRITES, FROM_GFX90A(11, 11, 11), LLVM, DGEMM16 LOADS_V1},
    {"mfma-load-write", DGEMM4_RESULT, LOAD_WRITES, FROM_GFX90A(6, 6, 6), LLVM, DGEMM4 LOADS_V1},
    {"mfma-load-write", XDL_READS_C, LOAD_WRITES, FROM_GFX90A(P3(1, 7, 15), P(1, 3, 7, 15), P(1, 3, 7, 15)), LLVM,
     XDL("v[4:7]") "global_load_dword v5, v[12:13], off"},
    {"dgemm-fma64", {"an f64 MFMA", ANY_DGEMM}, {"v_fma_f64 or v_fmac_f64, on any registers", IS(FMA64)},
     FROM_GFX90A(2, 2, 2), LLVM, DGEMM4 "v_fma_f64 v[12:13], v[14:15], v[14:15], v[14:15]"},
    {"valu-dgemm-mem", PLAIN_RESULT(IN_VECTOR, 0),
     {"a VMEM or DS instruction reads it, with only an f64 MFMA between", IS(VMEM) | IS(DS), READS},
     {[GFX90A] = 2}, LLVM, SETS_V1 "v_mfma_f64_4x4x4f64 v[2:3], v[8:9], v[10:11], 0\n" STORES_V1,
     "The MFMA defeats the hardware's own stall.", .stages = STAGE(BRIDGED), .bridge = ANY_DGEMM},
};
// clang-format on

const RuleTable matrix_rules = {
    rows, G_N_ELEMENTS(rows), "Dot and matrix instructions",
    "D is the result, and A, B and C are the sources. Here a VALU as the second instruction is never an MFMA. A miss "
    "after\n"
    "an MFMA is only a warning where the distance is enough once each MFMA in between counts its passes."};
