/* The blocks that say what was run, and what was found. Each is one GVariant, whose type is frozen with the version.
 * A `store` function gives a floating reference. A `load` function takes any value of the type, whatever it holds. */
#pragma once

#include "traces/format/cursor.h"
#include "traces/trace.h"

/* Text is stored as bytes ending in NUL, since names need not be UTF-8. */
#define PROGRAM_TYPE "(ayysuaya(ttbay)a(ayttbm(uuuuuqqqb))a(tay)a(tay)a(tubbay)a(tubbay))"
#define REGIONS_TYPE "(ba(ayytts))"
#define GAPS_TYPE "a(tt)"
#define LISTING_TYPE "a(tuuyyyyu)"
#define JOB_TYPE "(ut(uuu)(uuu)uubb(uuuu)a(qyu)auayutt)"
#define FINDINGS_TYPE "a(yyyayayayay(btay)(btay)(bii)(tt(uuu)ut)(bt)(bu))"
#define END_TYPE "(ayubbb)"

GVariant *program_store(const Program *program);
Program *program_load(GVariant *stored); /* NULL if it is damaged */

/* All but the image, and none of their contents. */
GVariant *regions_store(const Launch *launch);

/* A launch with no dispatch, which borrows the program. Its regions are zero, but for the image. NULL on failure. */
Launch *regions_load(GVariant *stored, const Program *program, const char *path, Diag *diag);

/* Addresses whose starting bytes the trace lacks, as GVariant lays out an element of GAPS_TYPE. */
typedef struct Gap {
    uint64_t start, end;
} Gap;

typedef ARRAY(Gap) GapList;

GVariant *listing_store(const Job *job);

typedef struct Listing {
    InstList insts;            /* OP_UNREACHABLE where the program has none */
    ARRAY(uint64_t) addresses; /* as they were, rising; MIR has no true ones, so another release may give it others */
    ARRAY(TraceOp) ops;
    ARRAY(Step) steps; /* empty in version 1 */
} Listing;

void listing_load(GVariant *stored, const Dispatch *dispatch, Listing *listing);
void listing_clear(Listing *listing);

/* These two are a table of StepRow instead. The listing must have been loaded. False if they are damaged. */
void steps_store(const Job *job, Bytes *to);
bool steps_load(Cursor stored, Listing *listing);

/* `listing` is the job whose listing this one shares, or its own number. */
GVariant *job_store(const Job *job, uint32_t listing, uint64_t end);

/* Adds the job's dispatch to `launch`, and sets the cycles of `job`. False if it is damaged. */
bool job_load(GVariant *stored, Launch *launch, TraceJob *job, uint32_t *listing);

GVariant *findings_store(const Finding *findings, size_t count);

/* The finding's places have only their addresses and notes. */
void finding_load(GVariant *stored, size_t index, const Program *program, Finding *finding, bool *has_producer);

static inline GVariant *bytes_store(const void *bytes, size_t size) {
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, size, 1);
}

/* NULL is stored as empty. */
static inline char *text_load(const char *stored) {
    return *stored ? g_utf8_make_valid(stored, -1) : NULL;
}
