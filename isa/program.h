/* A program for one target: its code, its kernels, and where its instructions came from. */
#pragma once

#include "isa/inst.h"

typedef struct KernelArgument {
    char *name;       /* NULL if it has none */
    char *kind;       /* as code object 3 spells it: "global_buffer", "by_value", "hidden_block_count_x" */
    char *type_name;  /* NULL if it has none */
    char *value_type; /* "f64" or "F64", of the value or what it points to; only older metadata has it */
    uint32_t offset, size, pointee_align;
} KernelArgument;

/* What the kernel descriptor, or amd_kernel_code_t, and the metadata say. */
typedef struct Kernel {
    uint32_t lds_bytes, scratch_bytes; /* for a workgroup; for a work-item */
    uint32_t kernarg_bytes;            /* the larger of the metadata's and the descriptor's */
    uint32_t rsrc1, rsrc2, rsrc3;      /* COMPUTE_PGM_RSRC1 to 3 */
    uint32_t code_properties;
    uint16_t preload_offset, preload_count;        /* dwords of the arguments that start in SGPRs */
    uint16_t sgpr_count, vgpr_count, agpr_count;   /* what the wave is given, from the descriptor */
    uint32_t required_workgroup[3], max_workgroup; /* 0 if not stated */
    uint64_t descriptor_address;
    bool dynamic_stack, has_metadata;
    ARRAY(KernelArgument) arguments; /* hidden ones too */
} Kernel;

/* Hardware that preloads arguments enters a kernel with a `preload_count` this far past its start. */
enum { PRELOAD_PROLOGUE_BYTES = 256 };

typedef enum FunctionKind {
    FUNCTION_ENTRY,    /* a wave starts here with nothing pending: a kernel, a shader, a bare snippet */
    FUNCTION_CALLABLE, /* follows the calling convention */
} FunctionKind;

typedef struct Function {
    char *name;             /* as the symbol spells it */
    uint64_t address, size; /* of its code, which starts at the first instruction */
    FunctionKind kind;
    bool is_pixel_shader; /* known only for MIR */
    Kernel *kernel;       /* NULL unless it has a descriptor */
    InstList insts;       /* filled by a reader that has no bytes to decode; then each instruction has size 4 */
    char *unreadable;     /* why the reader could not read it, or NULL */
} Function;

/* Where the image is loaded. s_getpc and relocated pointers add it to the addresses that a Program gives. */
#define IMAGE_ADDRESS 0x0000007f00000000u

/* Bytes of the loaded image, with relocations applied. Past the end of `bytes` it is zero. */
typedef struct Segment {
    uint64_t address, size;
    GBytes *bytes;
    bool writable;
} Segment;

typedef struct Label {
    uint64_t address;
    char *name;
} Label;

typedef enum ProgramKind { PROGRAM_CODE_OBJECT, PROGRAM_ASSEMBLY, PROGRAM_LISTING, PROGRAM_MIR } ProgramKind;

typedef enum LineFlag {
    LINE_INLINE_ASSEMBLY = 1 << 0, /* between ;;#ASMSTART and ;;#ASMEND */
    LINE_EXPANDED = 1 << 1,        /* no instruction itself: a macro call, a repeated body, .include, .long */
} LineFlag;

/* From `address` up to the next row, the code came from this line, or from none if that is 0. */
typedef struct LineRow {
    uint64_t address;
    uint32_t line;
    const char *file; /* interned; NULL in Program.lines */
    uint8_t flags;    /* LineFlag */
} LineRow;

typedef ARRAY(LineRow) LineTable;

/* Sorts the rows by address, and keeps the last of those that share one. */
void line_table_settle(LineTable *table);

/* From debug information, or into included files. Reading DWARF costs as much as checking the code, so it waits until
 * a line is asked for. */
typedef struct SourceLines {
    GBytes *object; /* the code object to read them from, or NULL if `rows` is filled from the start */
    gsize is_read;  /* for g_once_init_enter */
    LineTable rows;
} SourceLines;

/* How many address registers the text gave the image instruction at `address`. Its encoding does not say. */
typedef struct StatedWidth {
    uint64_t address;
    uint8_t registers;
} StatedWidth;

/* Read-only once read, so that threads may share it. All arrays are sorted by address. */
typedef struct Program {
    char *file; /* as the user named it */
    ProgramKind kind;
    Target target;
    unsigned code_object_version; /* 0 if it has no kernel descriptor */
    char *text;                   /* the file as UTF-8; NULL for a binary */
    ARRAY(uint32_t) line_starts;  /* offsets into `text`, from line 1 */
    ARRAY(Segment) segments;
    ARRAY(Function) functions; /* they do not overlap, and cover all code */
    ARRAY(Label) labels;
    ARRAY(Label) unresolved; /* each word that needs a symbol which nothing defines, and so holds no true value */
    ARRAY(StatedWidth) stated_widths;
    LineTable lines;           /* into `text` */
    SourceLines *source_lines; /* NULL if nothing names any; see program_source_line */
} Program;

void program_free(Program *program); /* NULL is allowed */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

void kernel_free(Kernel *kernel); /* NULL is allowed */

/* Past the LF, CRLF or CR at `end`, if there is one. */
static inline const char *skip_line_ending(const char *end) {
    end += *end == '\r';
    return end + (*end == '\n');
}

/* Takes `text`, and fills `line_starts`. */
void program_set_text(Program *program, char *text);

/* Whether the word is one that assemblers and linkers fill gaps in code with. */
bool word_is_padding(uint32_t word);

/* Whether the next instruction in memory can run after this one. */
bool inst_falls_through(const Inst *inst);

/* Replaces the contents of `list` with the function's instructions. Padding after its last one is left out. */
void function_read(const Program *program, const Function *function, InstList *list);

/* The `size` bytes at `address`, or NULL unless one segment's `bytes` has them all. */
const uint8_t *program_bytes(const Program *program, uint64_t address, uint64_t size);

/* NULL where there is none. */
const Function *program_function_at(const Program *program, uint64_t address);
const char *program_label_at(const Program *program, uint64_t address);
const LineRow *line_table_find(const LineTable *table, uint64_t address);

/* The source file and line that the instruction came from, or NULL. Safe from any thread. */
const LineRow *program_source_line(const Program *program, uint64_t address);

/* The instruction's line in the file given, or 0 for a binary. */
uint32_t program_line(const Program *program, uint64_t address);

/* Whether the instruction is spelt out on its line, and is all that the line makes. */
bool program_line_is_plain(const Program *program, const Inst *inst);

/* A line of the file given, without its ending. The caller frees it. NULL where there is none. */
char *program_line_text(const Program *program, uint32_t line);

/* In compiler output, a pseudo that emits no code leaves a comment, which is easily taken for a wait state. This gives
 * the first such line after `line` that stands between `inst` and the instruction before it, `inst[-1]`; or 0. */
uint32_t program_next_pseudo(const Program *program, const Inst *inst, uint32_t line);

/* The instruction as reports show it: llvm-objdump's spelling, or its line for MIR. The caller frees it. */
char *program_inst_text(const Program *program, const Inst *inst);

/* Appends an s_nop or s_waitcnt as a program of this kind spells it. */
void padding_print(GString *out, ProgramKind kind, const Target *target, Opcode opcode, uint16_t immediate);

/* Whether `glob` matches the function's name, as written or demangled. */
bool function_matches(const Function *function, const char *glob);

/* The name for people to read. The caller frees it. */
char *name_demangle(const char *name);
