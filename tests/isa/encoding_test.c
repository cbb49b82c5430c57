/* The decoder and the printer against llvm-mc, over every opcode number of every format, with random fields. */
#include <stdio.h>
#include <string.h>

#include "isa/encoding/decode.h"
#include "isa/encoding/printer.h"
#include "isa/readers/llvm_tools.h"
#include "tests/support/suite.h"

#ifndef NOISY_SAMPLES /* for each opcode number of each seed; raise it for a longer search */
#define NOISY_SAMPLES 2
#endif

static const char *const targets[] = {"gfx600", "gfx700", "gfx803", "gfx810", "gfx9-generic",   "gfx900", "gfx904",
                                      "gfx906", "gfx908", "gfx90a", "gfx942", "gfx9-4-generic", "gfx950"};

#define OLD BETWEEN(GFX6, GFX7)
#define NEW SINCE(GFX8)

/* Instructions that are sound but for their opcode number, which goes at `shift`. Noise never touches `fixed`. */
static const struct Seed {
    FamilySet families;
    uint64_t words, fixed;
    unsigned shift, numbers;
} seeds[] = {
    {ALL_FAMILIES, 0x1234567880040c08, 0xff800000, 23, 96},  /* SOP2 */
    {ALL_FAMILIES, 0x12345678b0040001, 0xff800000, 23, 29},  /* SOPK */
    {ALL_FAMILIES, 0x12345678be840008, 0xff80ff00, 8, 128},  /* SOP1 */
    {ALL_FAMILIES, 0x12345678bf000c08, 0xffff0000, 16, 128}, /* SOPC */
    {ALL_FAMILIES, 0x12345678bf800000, 0xffff0000, 16, 128}, /* SOPP */
    {ALL_FAMILIES, 0x123456780040c140, 0xfe000000, 25, 62},  /* VOP2 */
    {ALL_FAMILIES, 0x0000567800400840, 0xfe000000, 25, 62},  /* with scalar sources */
    {ALL_FAMILIES, 0x000056780040c0ff, 0xfe0001ff, 25, 62},  /* with a literal */
    {NEW, 0x060606400040c0f9, 0x01010900fe0001ff, 25, 62},   /* SDWA: LLVM crashes on a select of 7 */
    {NEW, 0x010509400040c0f9, 0x02021200fe0001ff, 25, 62},
    {NEW, 0xff0101400040c0fa, 0xfe0001ff, 25, 62},          /* DPP */
    {ALL_FAMILIES, 0x123456787e400140, 0xfe01fe00, 9, 128}, /* VOP1 */
    {ALL_FAMILIES, 0x123456787e000000, 0xfe01fe00, 9, 128},
    {ALL_FAMILIES, 0x123456787e4000f0, 0xfe01fff0, 9, 128}, /* with a float constant */
    {NEW, 0x000606407e4000f9, 0x01010900fe01ffff, 9, 128},
    {NEW, 0xff0151407e4000fa, 0xfe01ffff, 9, 128},
    {ALL_FAMILIES, 0x123456787c00c140, 0xfffe0000, 17, 256}, /* VOPC */
    {NEW, 0x060600407c00c0f9, 0x01010000fffe01ff, 17, 256},
    {OLD, 0x0602c140d0000020, 0xfffe0000, 17, 512}, /* VOP3, with three sources and fewer */
    {OLD, 0x0002c140d0000020, 0xfffe0000, 17, 512},
    {NEW, 0x0602c140d0000020, 0xffff0000, 16, 1024},
    {NEW, 0x0002c140d0000020, 0xffff0000, 16, 1024},
    {NEW, 0x00000140d1400020, 0xffff0000, 16, 128},
    {NEW, 0x00010400d2700020, 0xffff0000, 16, 32}, /* interpolation and lanes */
    {NEW, 0x00000540d2700020, 0xffff0000, 16, 32},
    {NEW, 0x1e02c140d3804020, 0xffff0000, 16, 128}, /* VOP3P */
    {OLD, 0xc8800002, 0xfc030000, 16, 4},           /* VINTRP */
    {NEW, 0xd4800002, 0xfc030000, 16, 4},
    {OLD, 0x12345678c0080904, 0xffc00000, 22, 32}, /* SMRD */
    {OLD, 0x12345678c00808ff, 0xffc001ff, 22, 32},
    {NEW, 0x00000004c0020404, 0xfffc0000, 18, 256}, /* SMEM */
    {NEW, 0x00000000c0000000, 0xfffc0000, 18, 64},
    {OLD, 0x20806040d8000000, 0xfffc0000, 18, 256}, /* DS */
    {OLD, 0x00000000d8020000, 0xfffc0000, 18, 64},
    {NEW, 0x20806040d8000000, 0xfdfe0000, 17, 256},
    {NEW, 0x00000000d8010000, 0xfdfe0000, 17, 256},
    {ALL_FAMILIES, 0x0c022040e0001000, 0xfdfc0000, 18, 128}, /* MUBUF */
    {ALL_FAMILIES, 0x00000000e0010000, 0xfdfc0000, 18, 128},
    {ALL_FAMILIES, 0x0c022000e8080000, 0xfc078000, 15, 16},  /* MTBUF */
    {ALL_FAMILIES, 0x00822040f0000100, 0xfdfc0000, 18, 128}, /* MIMG */
    {ALL_FAMILIES, 0x00022040f0000300, 0xfdfc0000, 18, 32},
    {SINCE(GFX7), 0x20006040dc000000, 0xfdfcc000, 18, 128}, /* FLAT */
    {SINCE(GFX9), 0x207f6040dc004000, 0xfdfcc000, 18, 128}, /* SCRATCH */
    {SINCE(GFX9), 0x207f6040dc008000, 0xfdfcc000, 18, 128}, /* GLOBAL */
    {OLD, 0x04030201f800000f, 0xfc000000, 4, 64},           /* EXP */
    {NEW, 0x04030201c400000f, 0xfc000000, 4, 64},
};

static const uint64_t SCALE_PREFIX = 0x00020b04d3ac0000, SCALED_PRODUCT = 0x0602c140d3ad0820;

/* Literals that are near an inline constant of some type, in instructions that read each type. */
static const uint32_t literals[] = {0, 1, 0xffff, 0xffffffff, 0x3c00, 0x3f80, 0x3f800000, 0x3ff00000, 0x80005678};
static const uint32_t literal_readers[] = {0xbe8000ff, 0xbe8001ff, 0x3e0000ff, 0x4c0000ff, 0x7e001eff,
                                           0x6e0000ff, 0x700000ff, 0x7e00b6ff, 0xba000001, 0x4a0000ff};

typedef struct Code {
    uint8_t bytes[16];
    size_t size;
    char *text; /* LLVM's, or NULL */
} Code;

static void code_clear(void *code) {
    g_free(((Code *)code)->text);
}

static GArray *codes_new(void) {
    GArray *codes = g_array_new(false, true, sizeof(Code));
    g_array_set_clear_func(codes, code_clear);
    return codes;
}

/* One bit in four, eight or sixteen. */
static uint64_t noise(GRand *random) {
    uint64_t flips = UINT64_MAX;
    for (int round = g_rand_int_range(random, 2, 5); round > 0; round--)
        flips &= (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
    return flips;
}

static void add_sample(GArray *codes, uint64_t first, uint64_t second, size_t size) {
    Code code = {.size = size};
    memcpy(code.bytes, (uint64_t[]){first, second}, sizeof code.bytes);
    g_array_append_val(codes, code);
}

static bool is_sdwa(uint64_t words) {
    return (words & 0x800001ff) == 0xf9;
}

static void add_variations(GArray *codes, uint64_t words, uint64_t fixed, GRand *random) {
    add_sample(codes, words, 0, 8);
    for (unsigned i = 0; i < NOISY_SAMPLES; i++) {
        const uint64_t varied = words ^ (noise(random) & ~fixed);
        if (is_sdwa(varied) == is_sdwa(words))
            add_sample(codes, varied, 0, 8);
    }
}

static GArray *make_samples(const Target *target) {
    g_autoptr(GRand) random = g_rand_new_with_seed(target->processor->elf_mach);
    GArray *codes = codes_new();
    for (const struct Seed *seed = seeds; seed < seeds + G_N_ELEMENTS(seeds); seed++)
        for (unsigned number = 0; target_in(target, seed->families) && number < seed->numbers; number++)
            add_variations(codes, seed->words + ((uint64_t)number << seed->shift), seed->fixed, random);
    for (uint64_t i = 0; target_in(target, ONLY(GFX950)) && i < 32; i++)
        add_sample(codes, SCALE_PREFIX ^ (noise(random) & 0x1800000000001800),
                   (SCALED_PRODUCT + (i % 2 << 16)) ^ (noise(random) & 0xf800000000008700), 16);
    for (size_t i = 0; i < G_N_ELEMENTS(literals) * G_N_ELEMENTS(literal_readers); i++)
        add_sample(codes,
                   (uint64_t)literals[i % G_N_ELEMENTS(literals)] << 32 | literal_readers[i / G_N_ELEMENTS(literals)],
                   0, 8);
    return codes;
}

/* The lines that llvm-mc prints. The caller frees them. */
static GPtrArray *run_llvm(const Target *target, const char *action, const GString *input) {
    Diag diag;
    g_autofree char *tool = llvm_tool_find("llvm-mc", NULL, &diag);
    ck_assert_msg(tool, "%s", diag.text);
    g_autofree char *mcpu = g_strconcat("-mcpu=", target->processor->name, NULL);
    g_auto(ToolRun) run = {0};
    ck_assert(tool_run((const char *[]){tool, "-triple=amdgcn", mcpu, action, NULL}, input->str, 600, &run, &diag));
    ck_assert_msg(run.end <= TOOL_FAILED, "llvm-mc %s crashed", action);

    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    size_t size;
    const char *line = g_bytes_get_data(run.output, &size), *const end = line + size;
    for (const char *next; line < end && (next = memchr(line, '\n', end - line)); line = next + 1)
        g_ptr_array_add(lines, g_strstrip(g_strndup(line, next - line)));
    return lines;
}

/* The lines that LLVM takes, as it spells and encodes them. */
static GArray *assemble(const Target *target, const GString *source) {
    g_autoptr(GPtrArray) lines = run_llvm(target, "-show-encoding", source);
    GArray *codes = codes_new();
    for (unsigned i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i], *mark = strstr(line, "; encoding: [");
        if (!mark)
            continue;
        Code code = {.text = g_strchomp(g_strndup(line, mark - line))};
        for (char *at = strchr(mark, '['); *at != ']' && code.size < sizeof code.bytes;)
            code.bytes[code.size++] = strtoul(at + 1, &at, 16);
        g_array_append_val(codes, code);
    }
    return codes;
}

/* Sets each text to what LLVM reads in the bytes. A marker before each says where its answer starts. */
static void disassemble(const Target *target, GArray *codes) {
    g_autoptr(GString) input = g_string_new(NULL);
    for (unsigned i = 0; i < codes->len; i++) {
        Code *code = &g_array_index(codes, Code, i);
        g_clear_pointer(&code->text, g_free);
        g_string_append(input, "[0x77 0x77 0x65 0xb0]\n");
        for (size_t byte = 0; byte < code->size; byte++)
            print_number(input, byte ? " " : "[", code->bytes[byte]);
        g_string_append(input, "]\n");
    }
    g_autoptr(GPtrArray) lines = run_llvm(target, "--disassemble", input);
    for (unsigned i = 0, markers = 0; i < lines->len; i++)
        if (strcmp(lines->pdata[i], "s_movk_i32 s101, 0x7777") == 0)
            markers++;
        else if (markers && !g_array_index(codes, Code, markers - 1).text)
            g_array_index(codes, Code, markers - 1).text = g_strdup(lines->pdata[i]);
}

/* The caller frees it. */
static char *our_text(const Target *target, const Code *code, Inst *inst) {
    GString *text = g_string_new(NULL);
    inst_decode(target, code->bytes, code->size, 0, inst);
    inst_print(text, target, inst, NULL);
    return g_string_free(text, false);
}

static void add_line(GString *source, GHashTable *seen, const char *text) {
    if (text && g_hash_table_add(seen, g_strdup(text)))
        g_string_append_c(g_string_append(source, text), '\n');
}

/* Of all that either side reads in the samples, what LLVM can assemble, as its disassembler spells it. It has no
 * disassembler before gfx8, so there the spelling is its assembler's. */
static GArray *sound_instructions(const Target *target) {
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) samples = make_samples(target);
    for (unsigned i = 0; i < samples->len; i++) {
        Code *sample = &g_array_index(samples, Code, i);
        Inst inst;
        g_autofree char *text = our_text(target, sample, &inst);
        if (inst.opcode != OP_INVALID) {
            add_line(source, seen, text);
            sample->size = inst.size; /* LLVM can crash on what is left over */
        }
    }
    if (!target_in(target, NEW))
        return assemble(target, source);

    disassemble(target, samples);
    for (unsigned i = 0; i < samples->len; i++)
        add_line(source, seen, g_array_index(samples, Code, i).text);
    GArray *sound = assemble(target, source);
    disassemble(target, sound);
    return sound;
}

/* What LLVM takes and is wrong about. */
static const char llvm_quirks[] = "^v_pk_fmac_f16_sdwa"                 /* it does not print neg and abs */
                                  "|^v_mfma_ld_scale_b32"               /* half an instruction */
                                  "|^image_atomic_cmpswap .*dmask:0x1 " /* one register for two values */
                                  "|^\\w+ src_"                         /* a result in a source that can only be read */
                                  "|^v_cvt_f64_..2_dpp";                /* DPP on 64 bits, before gfx90a */

START_TEST(every_row_agrees_with_llvm) {
    Diag diag;
    Target target;
    ck_assert(target_parse(targets[_i], &target, (Span){0}, &diag));
    g_autoptr(GArray) sound = sound_instructions(&target);
    bool met[OPCODE_COUNT] = {0};
    unsigned faults = 0;
    for (unsigned i = 0; i < sound->len; i++) {
        const Code *code = &g_array_index(sound, Code, i);
        if (!code->text) /* LLVM cannot read what it wrote */
            continue;
        Inst inst;
        g_autofree char *text = our_text(&target, code, &inst);
        met[inst.opcode] = true;
        const bool agrees = strcmp(text, code->text) == 0 && inst.size == code->size;
        if (!agrees && !g_regex_match_simple(llvm_quirks, code->text, 0, 0)) {
            fprintf(stderr, "%s: LLVM has `%s`, we have `%s`\n", targets[_i], code->text, text);
            faults++;
        }
    }
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (opcode_exists(&target, opcode) && !met[opcode]) {
            fprintf(stderr, "%s: LLVM took no %s\n", targets[_i], opcode_name(&target, opcode));
            faults++;
        }
    ck_assert_uint_eq(faults, 0);
}
END_TEST

static bool is_within_its_file(const Operand *operand) {
    const unsigned last = operand->reg + operand->count - 1;
    return !operand->count || (last < REG_COUNT && operand->reg / 256 == last / 256);
}

START_TEST(any_bytes_decode_within_bounds) {
    Diag diag;
    Target target;
    ck_assert(target_parse(targets[_i], &target, (Span){0}, &diag));
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    const size_t size = 100000 + _i;
    g_autofree uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = g_rand_int(random);

    InstList list = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    code_decode(&target, bytes, size, 0, &list);
    uint64_t address = 0;
    unsigned faults = 0;
    for (const Inst *inst = list.items; inst < list.items + list.count; address += inst++->size) {
        faults += inst->address != address || inst->operand_count > MAX_OPERANDS;
        faults += inst->opcode != OP_INVALID && (!opcode_exists(&target, inst->opcode) || address + inst->size > size);
        FOR_EACH_OPERAND (operand, inst)
            faults += !is_within_its_file(operand);
        inst_print(g_string_truncate(text, 0), &target, inst, NULL);
    }
    ARRAY_FREE(&list);
    ck_assert_uint_eq(faults, 0);
    ck_assert_uint_eq(address, (size + 3) / 4 * 4);
}
END_TEST

TEST_SUITE(encoding) {
    tcase_add_loop_test(tests, every_row_agrees_with_llvm, 0, G_N_ELEMENTS(targets));
    tcase_add_loop_test(tests, any_bytes_decode_within_bounds, 0, G_N_ELEMENTS(targets));
}
