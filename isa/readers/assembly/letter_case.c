#include "isa/readers/assembly/letter_case.h"

#include <string.h>

static const char keywords[] =
    " v s a acc ttmp vcc vcc_lo vcc_hi exec exec_lo exec_hi m0 scc vccz execz flat_scratch flat_scratch_lo "
    "flat_scratch_hi xnack_mask xnack_mask_lo xnack_mask_hi lds_direct src_shared_base src_shared_limit "
    "src_private_base src_private_limit src_scc src_vccz src_execz vmcnt lgkmcnt expcnt hwreg sendmsg swizzle gpr_idx "
    "off offen idxen addr64 offset offset0 offset1 glc slc sc0 sc1 nt lds gds tfe lwe format dfmt nfmt dmask unorm da "
    "r128 a16 d16 clamp mul div abs neg sext op_sel op_sel_hi neg_lo neg_hi dst_sel dst_unused src0_sel src1_sel "
    "quad_perm row_shl row_shr row_ror row_mirror row_half_mirror row_bcast row_newbcast wave_shl wave_shr wave_rol "
    "wave_ror row_mask bank_mask bound_ctrl cbsz abid blgp bitop3 done compr vm high null mrtz p0 p10 p20 ";

/* Those that take a number straight after them. */
static const char numbered_keywords[] = " v s a acc ttmp mrt pos param attr ";

static bool is_upper_case_keyword(const char *word, size_t length) {
    char lower[24] = "";
    bool has_upper_case = false;
    if (length >= sizeof lower)
        return false;
    for (size_t i = 0; i < length; i++) {
        has_upper_case |= g_ascii_isupper(word[i]);
        lower[i] = g_ascii_tolower(word[i]);
    }
    if (!has_upper_case)
        return false;
    if (word_is_listed(lower, keywords))
        return true;
    char *digits = lower + strcspn(lower, "0123456789");
    const char *rest = digits + strspn(digits, "0123456789");
    const bool is_numbered = *digits && (!*rest || g_str_has_prefix(lower, "attr"));
    *digits = '\0';
    return is_numbered && word_is_listed(lower, numbered_keywords);
}

/* The next such keyword from `text` on, before any comment. */
static const char *next_keyword(const char *text, const char *end, size_t *length) {
    for (const char *at = text; at < end && *at != ';' && *at != '"'; at += MAX(*length, 1)) {
        const bool is_parameter = *at == '\\';
        *length = is_parameter + symbol_length(at + is_parameter);
        if (!is_parameter && is_upper_case_keyword(at, *length))
            return at;
    }
    return NULL;
}

void note_own_names(const char *text, GHashTable *names) {
    g_autoptr(GString) buffer = g_string_new(NULL);
    bool in_comment = false;
    while (next_line(&text, buffer)) {
        const Statement statement = statement_parse(buffer->str, &in_comment);
        const bool may_define = statement.word[0] == '.' || *statement.operands == '=';
        const char *end = may_define ? buffer->str + buffer->len : statement.operands;
        size_t length = 0;
        for (const char *at = statement.code; (at = next_keyword(at + length, end, &length));)
            g_hash_table_add(names, g_strndup(at, length));
    }
}

void fold_operands(char *operands, GHashTable *own_names) {
    const char *end = operands + strlen(operands);
    size_t length = 0;
    for (char *at = operands; (at = (char *)next_keyword(at + length, end, &length));) {
        g_autofree char *word = g_strndup(at, length);
        const bool is_index = at > operands && at[-1] == '[';
        const bool is_swizzle_mode = strcmp(word, "QUAD_PERM") == 0 && *skip_blanks(at + length) == ',';
        if (!is_index && !is_swizzle_mode && !g_hash_table_contains(own_names, word))
            for (size_t i = 0; i < length; i++)
                at[i] = g_ascii_tolower(at[i]);
    }
}
