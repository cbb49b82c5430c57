#include "isa/mir/pseudo.h"

#include <fnmatch.h>

#include "isa/inst.h"

/* Lanes live on where the condition differs from the second operand, which is 0 or -1. */
#define KILL_BY_MASK "$tma = S_XOR_B64 %0, %1\n$exec = S_AND_B64 $exec, $tma"

/* The first row that matches holds. */
static const Pseudo pseudos[] = {
    {"BUNDLE"},
    {"KILL"},
    {"IMPLICIT_DEF"},
    {"INIT_UNDEF"},
    {"FAKE_USE"},
    {"MEMBARRIER"},
    {"ARITH_FENCE"},
    {"PSEUDO_PROBE"},
    {"JUMP_TABLE_DEBUG_INFO"},
    {"CFI_INSTRUCTION"},
    {"DBG_*"},
    {"*_LABEL"},
    {"LIFETIME_*"},
    {"ADJCALLSTACK*"},
    {"WAVE_BARRIER"},
    {"SCHED_*BARRIER"},
    {"IGLP_OPT"},
    {"*_PSEUDO_WM"},
    {"SI_MASKED_UNREACHABLE"},
    {"SI_MASK_BRANCH"},
    {"SI_KILL_CLEANUP"},

    {"ATOMIC_FENCE", PSEUDO_OPAQUE},
    {"S_WAITCNT_lds_direct", PSEUDO_OPAQUE},
    {"INLINEASM", PSEUDO_INLINE_ASM},

    {"COPY", PSEUDO_COPY},
    {"PRED_COPY", PSEUDO_COPY},
    {"WWM_COPY", PSEUDO_COPY},
    {"W[QW]M", PSEUDO_COPY},
    {"SOFT_WQM", PSEUDO_COPY},
    {"STRICT_W[QW]M", PSEUDO_COPY},
    {"V_MOV_B64_PSEUDO", PSEUDO_COPY},
    {"*_MOV_B??_IMM_PSEUDO", PSEUDO_COPY},
    {"V_MOV_B64_DPP_PSEUDO", PSEUDO_EXPANDED,
     "%0.sub0 = V_MOV_B32_dpp %1.sub0, %2.sub0, %3, %4, %5, %6\n"
     "%0.sub1 = V_MOV_B32_dpp %1.sub1, %2.sub1, %3, %4, %5, %6"},
    {"V_CNDMASK_B64_PSEUDO", PSEUDO_EXPANDED,
     "%0.sub0 = V_CNDMASK_B32_e64 0, %1.sub0, 0, %2.sub0, %3\n"
     "%0.sub1 = V_CNDMASK_B32_e64 0, %1.sub1, 0, %2.sub1, %3"},
    {"S_ADD_U64_PSEUDO", PSEUDO_EXPANDED,
     "%0.sub0 = S_ADD_U32 %1.sub0, %2.sub0\n%0.sub1 = S_ADDC_U32 %1.sub1, %2.sub1"},
    {"S_SUB_U64_PSEUDO", PSEUDO_EXPANDED,
     "%0.sub0 = S_SUB_U32 %1.sub0, %2.sub0\n%0.sub1 = S_SUBB_U32 %1.sub1, %2.sub1"},
    {"SI_INIT_M0", PSEUDO_EXPANDED, "$m0 = S_MOV_B32 %0"},
    {"SI_INIT_EXEC", PSEUDO_EXPANDED, "$exec_lo = S_MOV_B32 %0.sub0\n$exec_hi = S_MOV_B32 %0.sub1"},

    {"V_INDIRECT_REG_WRITE_MOVREL_B32_V*", PSEUDO_INDEXED, "%1 = V_MOVRELD_B32_e32 %2"},
    {"S_INDIRECT_REG_WRITE_MOVREL_B32_V*", PSEUDO_INDEXED, "%1 = S_MOVRELD_B32 %2"},
    {"S_INDIRECT_REG_WRITE_MOVREL_B64_V*", PSEUDO_INDEXED, "%1 = S_MOVRELD_B64 %2"},
    {"V_INDIRECT_REG_WRITE_GPR_IDX_B32_V*", PSEUDO_INDEXED,
     "S_SET_GPR_IDX_ON %3, 8\n%1 = V_MOV_B32_e32 %2\nS_SET_GPR_IDX_OFF"},
    {"V_INDIRECT_REG_READ_GPR_IDX_B32_V*", PSEUDO_INDEXED,
     "S_SET_GPR_IDX_ON %2, 1\n%0 = V_MOV_B32_e32 %1\nS_SET_GPR_IDX_OFF"},

    {"SI_SPILL_S32_TO_VGPR", PSEUDO_EXPANDED, "%0 = V_WRITELANE_B32 %1, %2"},
    {"SI_RESTORE_S32_FROM_VGPR", PSEUDO_EXPANDED, "%0 = V_READLANE_B32 %1, %2"},
    {"SI_SPILL_*_SAVE", PSEUDO_SPILL},
    {"SI_SPILL_*_RESTORE", PSEUDO_SPILL},

    {"SI_PC_ADD_REL_OFFSET", PSEUDO_EXPANDED,
     "%0 = S_GETPC_B64\n%0.sub0 = S_ADD_U32 %0.sub0, %1\n%0.sub1 = S_ADDC_U32 %0.sub1, %2"},
    {"SI_CALL", PSEUDO_EXPANDED, "%0 = S_SWAPPC_B64 %1"},
    {"SI_TCRETURN*", PSEUDO_EXPANDED, "S_SETPC_B64 %0", INST_RETURN},
    {"SI_RETURN", PSEUDO_EXPANDED, "S_SETPC_B64 $sgpr30_sgpr31", INST_RETURN},
    {"SI_RETURN_TO_EPILOG", PSEUDO_EXPANDED, "S_SETPC_B64 0", INST_RETURN},

    {"SI_IF", PSEUDO_FLOW, "%0 = S_AND_SAVEEXEC_B64 %1\n%0 = S_XOR_B64 $exec, %0\nS_CBRANCH_EXECZ %2"},
    {"SI_ELSE", PSEUDO_FLOW, "%0 = S_OR_SAVEEXEC_B64 %1\n$exec = S_XOR_B64 $exec, %0\nS_CBRANCH_EXECZ %2"},
    {"SI_END_CF", PSEUDO_FLOW, "$exec = S_OR_B64 $exec, %0"},
    {"SI_IF_BREAK", PSEUDO_FLOW, "$tma = S_AND_B64 $exec, %1\n%0 = S_OR_B64 $tma, %2"},
    {"SI_LOOP", PSEUDO_FLOW, "$exec = S_ANDN2_B64 $exec, %0\nS_CBRANCH_EXECNZ %1"},
    {"SI_WATERFALL_LOOP", PSEUDO_EXPANDED, "S_CBRANCH_EXECNZ %0"},
    {"SI_BR_UNDEF", PSEUDO_EXPANDED, "S_CBRANCH_SCC1 %0"},

    {"ENTER*_WWM", PSEUDO_EXPANDED, "%0 = S_OR_SAVEEXEC_B64 %1"},
    {"ENTER_STRICT_WQM", PSEUDO_EXPANDED, "%0 = S_MOV_B64 $exec\n$exec = S_WQM_B64 $exec"},
    {"EXIT*_W[QW]M", PSEUDO_EXPANDED, "%0 = S_MOV_B64 %1"},
    {"V_SET_INACTIVE_B??", PSEUDO_SET_INACTIVE},
    {"SI_PS_LIVE", PSEUDO_EXPANDED, "%0 = S_MOV_B64 $exec"},
    {"SI_LIVE_MASK", PSEUDO_EXPANDED, "%0 = S_MOV_B64 $exec"},

    {"SI_KILL_I1_*", PSEUDO_EXPANDED, KILL_BY_MASK, INST_KILL},
    {"SI_DEMOTE_I1", PSEUDO_EXPANDED, KILL_BY_MASK, INST_KILL},
    {"SI_KILL_F32_COND_IMM_*", PSEUDO_KILL_COMPARE, NULL, INST_KILL},
    {"SI_EARLY_TERMINATE_SCC0", PSEUDO_EXPANDED,
     "S_CBRANCH_SCC1 %bb.0\n$exec = S_MOV_B64 0\nEXP_DONE 9, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 1, 0, 0\nS_ENDPGM\nKILL"},
};

const Pseudo *pseudo_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(pseudos); i++)
        if (fnmatch(pseudos[i].name, name, 0) == 0)
            return &pseudos[i];
    return NULL;
}
