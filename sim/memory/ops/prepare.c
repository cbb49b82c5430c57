#include "sim/memory/ops/ops.h"
#include "sim/memory/pixel/pixel.h"

/* Cache control. Memory has one value for each byte here, so all that these do is in the timing model. */
static void run_without_data(Wave *wave, G_GNUC_UNUSED const Op *op) {
    footprint_clear(wave->memory.footprint);
}

static Handler *data_share_handler(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    switch (inst->opcode) {
    case OP_DS_NOP: return run_without_data;
    case OP_DS_SWIZZLE_B32: return run_swizzle;
    case OP_DS_PERMUTE_B32: return run_permute;
    case OP_DS_BPERMUTE_B32: return run_backward_permute;
    case OP_DS_APPEND:
    case OP_DS_CONSUME: return run_append;
    case OP_DS_ORDERED_COUNT: return run_ordered_count;
    default: break;
    }
    if (info->flags & OPF_GWS)
        return run_gws;
    if (info->access.flags & ACCESS_SRC2)
        return run_src2;
    if (info->access.flags & ACCESS_TRANSPOSE)
        return run_transposing_read;
    return run_data_share;
}

static Handler *handler_for(const Inst *inst) {
    const OpInfo *info = inst_info(inst);
    if (info->flags & OPF_INTERP)
        return run_interpolation;
    switch (info->format) {
    case FORMAT_SMEM:
        if (!info->access.count)
            return info->shapes[0] ? NULL : run_without_data; /* the timers are not memory */
        return info->flags & OPF_LOAD ? run_scalar_load : run_scalar_update;
    case FORMAT_DS: return data_share_handler(inst);
    case FORMAT_MUBUF:
    case FORMAT_MTBUF:
        if (!info->access.count)
            return run_without_data;
        return info->access.flags & ACCESS_FORMAT ? run_formatted_buffer : run_buffer;
    case FORMAT_MIMG: return run_image;
    case FORMAT_FLAT:
    case FORMAT_GLOBAL: return run_flat;
    case FORMAT_SCRATCH: return run_scratch;
    case FORMAT_EXP: return run_export;
    default: return NULL;
    }
}

static bool adds_only_immediate(const Transfer *transfer) {
    return !(transfer->access.flags & (ACCESS_DESCRIPTOR | ACCESS_SCRATCH)) && !transfer->offset.count &&
           !transfer->derived_offset && !transfer->constant_offset && transfer->immediate >= 0;
}

/* A handler that does the same as `general` with less work, where the instruction has one. */
static Handler *quickest_handler(Handler *general, const Transfer *transfer, VectorPath path) {
    const bool loads = transfer->motion == MOTION_LOAD;
    if (!transfer->is_plain || transfer->motion == MOTION_ATOMIC)
        return general;
    if (transfer->inst->format == FORMAT_GLOBAL)
        return loads ? FOR_PATH(path, run_global_load) : FOR_PATH(path, run_global_store);
    if (general == run_scalar_load && adds_only_immediate(transfer))
        return run_plain_scalar_load;
    if (general != run_data_share || transfer->inst->flags & INST_GDS || transfer->access.flags & ACCESS_ADDTID)
        return general;
    if (transfer->access.flags & ACCESS_PAIR)
        return loads ? FOR_PATH(path, run_lds_read_pair) : FOR_PATH(path, run_lds_write_pair);
    return loads ? FOR_PATH(path, run_lds_read) : FOR_PATH(path, run_lds_write);
}

bool memory_prepare(Op *op, const OpContext *context) {
    op->run = handler_for(op->inst);
    if (!op->run || !transfer_is_possible(op->inst))
        return false;
    op->memory.transfer = transfer_create(op->inst, context);
    op->run = quickest_handler(op->run, op->memory.transfer, context->path);
    if (op->run == run_swizzle)
        op->memory.swizzle = swizzle_sources(op->inst, context);
    return true;
}
