/* People edit listings, so a line's text is what counts. Its encoding is used only where it still says the same, which
 * keeps sizes and bits that the spelling loses. Branches are tied to the line that they reached, wherever that now is.
 */
#include "isa/readers/assembly/listing.h"

#include <string.h>

#include "base/order.h"
#include "isa/encoding/decode.h"
#include "isa/encoding/print.h"
#include "isa/readers/assembly/source.h"
#include "isa/readers/assembly/statement.h"

enum { MAX_WORDS = 4, WORD_DIGITS = 8, GAP_LIMIT = 16 << 20 };

#define NO_ADDRESS UINT64_MAX
#define ADDRESS_LIMIT (UINT64_C(1) << 48)

typedef enum RowKind { ROW_NOISE, ROW_SECTION, ROW_SYMBOL, ROW_CODE } RowKind;

typedef struct Row {
    RowKind kind;
    char *text; /* a section's or symbol's name, or an instruction with single spaces */
    uint64_t address;
    uint32_t words[MAX_WORDS];
    unsigned word_count;
    uint32_t line;
    unsigned stretch; /* addresses rise within one; they start again in the next section or file */
} Row;

typedef struct Listing {
    const Target *target;
    ARRAY(Row) rows;      /* symbols and code */
    ARRAY(size_t) placed; /* the rows of code that have an address */
    GHashTable *symbols;
    GString *out;
} Listing;

static size_t hex_length(const char *text) {
    return strspn(text, "0123456789abcdefABCDEF");
}

static uint64_t take_address(const char **cursor) {
    const uint64_t address = g_ascii_strtoull(*cursor, NULL, 16);
    *cursor += hex_length(*cursor);
    return address < ADDRESS_LIMIT ? address : NO_ADDRESS;
}

/* 0000000000001000 <name>: */
static bool parse_symbol(const char *line, Row *row) {
    const char *open = skip_blanks(line + hex_length(line)), *close = g_strrstr(open, ">:");
    if (*open != '<' || !close || close == open + 1)
        return false;
    row->address = hex_length(line) ? take_address(&line) : NO_ADDRESS;
    row->text = g_strdelimit(g_strndup(open + 1, close - open - 1), "\"\\", '_');
    return true;
}

/* // 000000001000: C0020300 00000034 */
static void parse_encoding(const char *comment, Row *row) {
    const char *at = skip_blanks(comment + strlen("//"));
    if (hex_length(at) < WORD_DIGITS || at[hex_length(at)] != ':')
        return;
    row->address = take_address(&at);
    for (at = skip_blanks(at + 1); hex_length(at) == WORD_DIGITS && row->word_count < MAX_WORDS; at = skip_blanks(at))
        row->words[row->word_count++] = take_address(&at);
}

static char *with_single_spaces(const char *text, size_t length) {
    GString *out = g_string_sized_new(length);
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isspace(text[i]) || (i + 1 < length && !g_ascii_isspace(text[i + 1])))
            g_string_append_c(out, g_ascii_isspace(text[i]) ? ' ' : text[i]);
    return g_string_free(out, FALSE);
}

static bool is_noise(const char *line) {
    const bool is_relocation =
        g_str_has_prefix(skip_blanks(line + hex_length(line) + (line[hex_length(line)] == ':')), "R_AMDGPU_");
    const bool is_comment = *line == ';' || *line == '#' || g_str_has_prefix(line, "//");
    const bool is_command = g_str_has_prefix(line, "$ ");
    return !*line || is_relocation || is_comment || is_command || g_str_has_prefix(line, "...") ||
           strcasestr(line, "file format elf");
}

static Row parse_row(const char *line) {
    static const char section[] = "Disassembly of section ";
    Row row = {.address = NO_ADDRESS};
    line = skip_blanks(line);
    if (g_ascii_strncasecmp(line, section, strlen(section)) == 0) {
        row.kind = ROW_SECTION;
        row.text = g_strdup(line + strlen(section));
    } else if (parse_symbol(line, &row)) {
        row.kind = ROW_SYMBOL;
    } else if (!is_noise(line)) {
        const char *comment = strstr(line, "//");
        row.kind = ROW_CODE;
        row.text = with_single_spaces(line, comment ? (size_t)(comment - line) : strlen(line));
        if (comment)
            parse_encoding(comment, &row);
    }
    return row;
}

bool listing_line_has_address(const char *line) {
    const Row row = parse_row(line);
    g_free(row.text);
    return row.kind == ROW_CODE && row.address != NO_ADDRESS;
}

/* Assembly that began as a listing keeps its comments, but has directives and none of the headings. */
bool listing_recognize(const char *text) {
    if (!strstr(text, ">:") && !strstr(text, "//") && !strcasestr(text, "Disassembly of"))
        return false;
    g_autoptr(GString) buffer = g_string_new(NULL);
    bool has_addresses = false;
    while (next_line(&text, buffer)) {
        const Row row = parse_row(buffer->str);
        g_autofree char *row_text = row.text;
        if (row.kind == ROW_SECTION || row.kind == ROW_SYMBOL)
            return true;
        if (row.kind == ROW_CODE && *row_text == '.' && row.address == NO_ADDRESS)
            return false;
        has_addresses |= row.address != NO_ADDRESS;
    }
    return has_addresses;
}

/* objdump -D shows every section as if it were code. */
static bool is_code_section(const char *name) {
    return strcasestr(name, "text") != NULL;
}

static void read_rows(Listing *listing, const char *text) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    bool in_code = true;
    unsigned stretch = 0;
    uint64_t last = 0;
    for (uint32_t line = 1; next_line(&text, buffer); line++) {
        Row row = parse_row(buffer->str);
        if (row.kind == ROW_SECTION) {
            in_code = is_code_section(row.text);
            stretch += listing->rows.count > 0;
            last = 0;
        }
        if (!in_code || row.kind == ROW_NOISE || row.kind == ROW_SECTION) {
            g_free(row.text);
            continue;
        }
        if (row.kind == ROW_SYMBOL && row.address < last) {
            stretch++;
            last = 0;
        }
        /* A line that was copied or moved from further up is no longer at the address that it shows. */
        if (row.kind == ROW_CODE && row.address != NO_ADDRESS && row.address >= last) {
            *ARRAY_PUSH(&listing->placed) = listing->rows.count;
            last = row.address + 1;
        }
        if (row.kind == ROW_SYMBOL)
            g_hash_table_add(listing->symbols, row.text);
        row.line = line;
        row.stretch = stretch;
        *ARRAY_PUSH(&listing->rows) = row;
    }
}

static const Row *placed_row(const Listing *listing, size_t index) {
    return &listing->rows.items[listing->placed.items[index]];
}

static bool is_at_or_after(const Row *row, unsigned stretch, uint64_t address) {
    return row->stretch > stretch || (row->stretch == stretch && row->address >= address);
}

/* The row at `address`, or the next one if that was deleted. NULL if the address is outside what was pasted. */
static const Row *row_reached(const Listing *listing, unsigned stretch, uint64_t address) {
    size_t next;
    FIRST_WHERE(next, listing->placed.count, is_at_or_after(placed_row(listing, next), stretch, address));
    if (next == listing->placed.count || placed_row(listing, next)->stretch != stretch)
        return NULL;
    const bool is_inside = placed_row(listing, next)->address == address ||
                           (next > 0 && placed_row(listing, next - 1)->stretch == stretch);
    return is_inside ? placed_row(listing, next) : NULL;
}

static bool is_direct_branch(const char *text) {
    static const char *const prefixes[] = {"s_branch ", "s_call_b64 ", "s_cbranch_"};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_ascii_strncasecmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return !strcasestr(text, "_join ") && !strcasestr(text, "_g_fork ");
    return false;
}

/* False if the row is no branch, or the assembler can be left to find its target. */
static bool write_branch(const Listing *listing, const Row *row) {
    g_autofree char *text = g_strchomp(g_strndup(row->text, strcspn(row->text, ";")));
    const char *space = strrchr(text, ' ');
    if (!space || !is_direct_branch(text) || row->address == NO_ADDRESS)
        return false;
    const char *operand = space + 1;
    char *end;
    int16_t offset = strtol(operand, &end, 0);
    if (*end && (g_hash_table_contains(listing->symbols, operand) || !row->word_count))
        return false;
    if (*end)
        offset = row->words[0];
    const Row *reached = row_reached(listing, row->stretch, row->address + 4 + 4 * offset);
    g_string_append_len(listing->out, text, operand - text);
    if (reached)
        g_string_append_printf(listing->out, ".Llisting%u", reached->line);
    else
        g_string_append_printf(listing->out, "%d", offset);
    return true;
}

/* Older releases of llvm-objdump print a small literal as a plain number, where newer ones print lit(NUMBER). */
static bool is_spelled(const char *text, const char *spelling, uint32_t literal) {
    const char *mark = strstr(spelling, "lit(");
    g_autofree char *older =
        mark ? g_strdup_printf("%.*s%d%s", (int)(mark - spelling), spelling, (int32_t)literal, strchr(mark, ')') + 1)
             : NULL;
    return g_str_equal(text, spelling) || g_strcmp0(text, older) == 0;
}

static bool write_encoding(const Listing *listing, const Row *row) {
    if (!row->word_count)
        return false;
    Inst inst;
    inst_decode(listing->target, (const uint8_t *)row->words, row->word_count * sizeof *row->words, row->address,
                &inst);
    g_autoptr(GString) spelling = g_string_new(NULL);
    inst_print(spelling, listing->target, &inst, NULL);
    if (inst.size != row->word_count * sizeof *row->words || !is_spelled(row->text, spelling->str, inst.literal))
        return false;
    for (unsigned i = 0; i < row->word_count; i++)
        g_string_append_printf(listing->out, "%s0x%x", i ? ", " : ".long ", row->words[i]);
    return true;
}

static bool is_branch_label(const char *name) {
    const bool is_numbered = name[0] == 'L' && g_ascii_isdigit(name[1]);
    return is_numbered || name[0] == '.' || g_str_has_prefix(name, "BB") || g_str_has_prefix(name, "label_");
}

/* Where nothing runs on into a function, padding brings it to the address that it had. */
static void write_symbol(const Listing *listing, const Row *row, uint64_t base, bool may_pad) {
    if (!is_branch_label(row->text)) {
        const uint64_t offset = row->address - base;
        if (may_pad && row->stretch == 0 && row->address != NO_ADDRESS && offset < GAP_LIMIT)
            g_string_append_printf(listing->out, ".fill (%u - (. - .Llisting)) & (. - .Llisting < %u)\n",
                                   (unsigned)offset, (unsigned)offset);
        g_string_append_printf(listing->out, ".globl \"%s\"\n", row->text);
    }
    g_string_append_printf(listing->out, "\"%s\":", row->text);
}

static bool ends_flow(const char *text, bool before) {
    if (strcmp(text, "s_nop 0") == 0 || strcmp(text, "s_code_end") == 0)
        return before;
    return g_str_has_prefix(text, "s_endpgm") || g_str_has_prefix(text, "s_setpc_b64") ||
           g_str_has_prefix(text, "s_branch");
}

static void write_rows(const Listing *listing, uint64_t base) {
    bool flow_ended = false;
    for (size_t i = 0; i < listing->rows.count; i++) {
        const Row *row = &listing->rows.items[i];
        g_string_append_printf(listing->out, ".Llisting%u:\n# %u \"" STANDARD_INPUT "\"\n", row->line, row->line);
        if (row->kind == ROW_SYMBOL)
            write_symbol(listing, row, base, flow_ended);
        else if (!write_branch(listing, row) && !write_encoding(listing, row))
            g_string_append(listing->out, row->text);
        g_string_append_c(listing->out, '\n');
        if (row->kind == ROW_CODE)
            flow_ended = ends_flow(row->text, flow_ended);
    }
}

static uint64_t first_address(const Listing *listing) {
    const bool starts_placed = listing->rows.count && listing->rows.items[0].address != NO_ADDRESS;
    const uint64_t address = listing->placed.count ? placed_row(listing, 0)->address
                             : starts_placed       ? listing->rows.items[0].address
                                                   : 0;
    return address & ~UINT64_C(3);
}

char *listing_to_assembly(const char *text, const Target *target, uint64_t *base) {
    g_autoptr(GHashTable) symbols = g_hash_table_new(g_str_hash, g_str_equal);
    Listing listing = {target, .symbols = symbols, .out = g_string_new(".Llisting:\n")};
    read_rows(&listing, text);
    *base = first_address(&listing);
    write_rows(&listing, *base);
    for (size_t i = 0; i < listing.rows.count; i++)
        g_free(listing.rows.items[i].text);
    ARRAY_FREE(&listing.rows);
    ARRAY_FREE(&listing.placed);
    return g_string_free(listing.out, FALSE);
}
