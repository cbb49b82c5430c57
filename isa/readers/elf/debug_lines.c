#include "isa/readers/elf/debug_lines.h"

#include <elfutils/libdw.h>

#include "base/intern.h"
#include "isa/readers/elf/object.h"

static void add_source_rows(Dwarf_Lines *lines, size_t count, LineTable *table) {
    const char *file = NULL, *interned = NULL;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        Dwarf_Addr address;
        int number;
        bool is_end;
        if (dwarf_lineaddr(line, &address) || dwarf_lineno(line, &number) || dwarf_lineendsequence(line, &is_end))
            continue;
        const char *name = dwarf_linesrc(line, NULL, NULL);
        if (name != file) {
            g_autofree char *valid = name ? g_utf8_make_valid(name, -1) : NULL;
            file = name;
            interned = intern(valid);
        }
        *ARRAY_PUSH(table) = (LineRow){address, is_end || !file ? 0 : number, interned};
    }
}

void debug_lines_read(GBytes *bytes, LineTable *table) {
    /* libdw writes to the section table where sections are compressed. */
    g_autoptr(GBytes) copy = g_bytes_new(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_auto(Object) object = {0};
    Diag unused;
    Dwarf *dwarf = object_open(&object, NULL, copy, &unused) ? dwarf_begin_elf(object.elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *lines;
    size_t count;
    for (Dwarf_Off at = 0; dwarf && dwarf_next_lines(dwarf, at, &at, &unit, NULL, NULL, &lines, &count) == 0;)
        add_source_rows(lines, count, table);
    dwarf_end(dwarf);
    line_table_settle(table);
}
