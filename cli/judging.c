#include "cli/judging.h"

#include <errno.h>
#include <fts.h>
#include <string.h>

#include "base/intern.h"
#include "isa/readers/llvm_tools.h"

static bool find_llc(const char *named, const Options *options, Llc *llc, Diag *diag) {
    g_autofree char *path = named ? g_find_program_in_path(named) : llvm_tool_find("llc", options->read.llvm, diag);
    *llc = (Llc){intern(path), intern(options->read.llvm), MIN(options->timeout, UINT_MAX)};
    if (!path && named)
        return diag_fail(diag, (Span){named}, "cannot run this llc: it is not an executable file");
    return path;
}

bool judge_options_from(const Options *options, bool needs_llc, JudgeOptions *judge, Diag *diag) {
    *judge = (JudgeOptions){.function = options->function, .filter = &options->filter, .needless = options->needless};
    return (!(needs_llc || options->llc) || find_llc(options->llc, options, &judge->llc, diag)) &&
           (!options->base_llc || find_llc(options->base_llc, options, &judge->base, diag));
}

static int name_order(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool has_suffix(const char *name, const char *const *suffixes) {
    while (*suffixes && g_ascii_strcasecmp(strrchr(name, '.') ?: "", *suffixes) != 0)
        suffixes++;
    return *suffixes;
}

static bool add_folder(char *folder, const char *const *suffixes, GPtrArray *files, Diag *diag) {
    const unsigned before = files->len;
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, name_order);
    if (!walk)
        return diag_fail(diag, (Span){folder}, "cannot read this folder: %s", g_strerror(errno));
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_DNR)
            ok = diag_fail(diag, (Span){entry->fts_path}, "cannot read this folder: %s", g_strerror(entry->fts_errno));
        else if (entry->fts_info == FTS_F && has_suffix(entry->fts_name, suffixes))
            g_ptr_array_add(files, g_strdup(entry->fts_path));
    fts_close(walk);
    g_autofree char *wanted = g_strjoinv(" or ", (char **)suffixes);
    return ok && (files->len > before || diag_fail(diag, (Span){folder}, "this folder has no %s file", wanted));
}

char **files_within(char **names, const char *const *suffixes, Diag *diag) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (; *names; names++)
        if (!g_file_test(*names, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(*names));
        else if (!add_folder(*names, suffixes, files, diag))
            return NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();
    for (unsigned i = 0; i < files->len; i++)
        if (g_hash_table_add(seen, files->pdata[i]))
            g_strv_builder_add(distinct, files->pdata[i]);
    return g_strv_builder_end(distinct);
}
