/* What a check or a run found. It owns its strings, so it outlives the programs. `const char *` ones are interned. */
#pragma once

#include "isa/program.h"

typedef enum FindingKind {
    KIND_WAIT_STATE,
    KIND_WAITCNT,
    KIND_LDS_RACE,
    KIND_OUT_OF_BOUNDS,
    KIND_KILL,
    KIND_HANG,
    KIND_UNINITIALIZED,
    KIND_NEEDLESS,
    KIND_COUNT
} FindingKind;

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

/* Why a warning is not an error. */
typedef enum Doubt { DOUBT_NONE, DOUBT_CONTESTED, DOUBT_XNACK, DOUBT_ADDRESSES, DOUBT_INLINE_ASSEMBLY } Doubt;

/* As reports and options spell them. Each list ends in NULL. */
extern const char *const kind_names[], *const severity_names[], *const doubt_names[], *const verdict_names[];

/* An instruction. `text` is NULL where there is none. */
typedef struct Place {
    uint64_t address;
    uint32_t line; /* 0 for a binary */
    char *text;
    char *written; /* its line as the user wrote it, or NULL */
    char *source;  /* "file:line" from debug information, or NULL */
    char *note;    /* its part in the finding: "reads v[2:5]", "no wait state"; or NULL */
    bool inline_assembly;
} Place;

Place place_of(const Program *program, const Inst *inst);
void place_clear(Place *place);

/* "line 12", or "0x1a40" in a binary */
void append_position(GString *text, const Place *place);
void append_inst_position(GString *text, const Program *program, const Inst *inst);

/* Where the instruction starts on its line, from 1. */
unsigned place_column(const Place *place);

/* The first word of its text that names an instruction; `length` is 0 where there is none. */
const char *place_mnemonic(const Place *place, int *length);

/* The first time that a finding happened in a run. */
typedef struct Occurrence {
    uint64_t count; /* times in all; 0 for a static finding */
    uint64_t cycle;
    uint32_t workgroup[3], wave;
    uint64_t lanes; /* 0 where lanes have no part in it */
    bool has_address, has_other_wave;
    uint64_t address; /* in memory or LDS */
    uint32_t other_wave;
} Occurrence;

typedef struct Finding {
    FindingKind kind;
    Severity severity;
    Doubt doubt;
    const char *rule;
    const char *file, *function, *mcpu;
    Place producer, consumer; /* the consumer is the one at fault */
    ARRAY(Place) path;        /* what lies between them: all of it if that is short, else the branches taken */
    bool has_distance;
    int required, elapsed;  /* wait states; for waitcnt, the count that would do and the count waited for */
    char *message;          /* one sentence, with no place and no rule */
    char *fix;              /* lines of assembly to put before the consumer, or NULL */
    char *advice;           /* in words, where no such lines would do; or NULL */
    uint64_t cycles_lost;   /* to a needless wait, in a run */
    uint8_t loose_counters; /* of a needless wait, a bit for each Counter that could be higher; not in reports */
    Occurrence first;
} Finding;

/* A finding of `rule` between two instructions of `program`, with the places filled in. `producer` may be NULL. */
Finding finding_between(const Program *program, FindingKind kind, const char *rule, const Inst *producer,
                        const Inst *consumer);
void finding_clear(Finding *finding);

/* "insert `s_nop 0`", or "`s_nop 0` is enough". The finding must have a fix. */
void append_fix(GString *text, const Finding *finding);

typedef ARRAY(Finding) FindingList;

typedef struct BufferResult {
    char *name;
    bool ok;
    uint64_t wrong_count, first_wrong;
    char *got, *wanted; /* the first wrong element; NULL if ok */
} BufferResult;

typedef struct Skipped {
    const char *file, *function, *mcpu; /* the last two may be NULL */
    char *reason;
    bool unsupported_target; /* which alone leaves the exit status as it is */
    bool unreadable;         /* the reason is a whole error message, with its place */
} Skipped;

typedef struct Approximation {
    Place place;
    const char *reason;
} Approximation;

typedef struct Export {
    Place place;
    uint32_t workgroup[3], wave;
    uint8_t target, enable;
    bool done, valid_mask, compressed;
    uint64_t lanes;
    uint32_t values[4][64];
} Export;

typedef enum Verdict { VERDICT_AGREE, VERDICT_MISSED, VERDICT_EXCESS, VERDICT_SKIPPED } Verdict;

typedef struct CrossResult {
    const char *file, *function, *mcpu;
    Verdict verdict;
    char *reason;
} CrossResult;

typedef struct RunProfile RunProfile;

/* The shortest test that a fuzzer made for one group of misses. The findings and results in `file` belong to it. */
typedef struct Reproducer {
    const char *group, *file;
    uint64_t count;        /* the misses in the group */
    uint64_t number;       /* of the program that was shrunk */
    uint32_t lines, bytes; /* of its function */
} Reproducer;

/* All zero is the empty report. */
typedef struct Report {
    FindingList findings;
    FindingList silenced_findings; /* kept, so that each counts once however often it is found */
    ARRAY(BufferResult) buffers;
    ARRAY(Skipped) skipped;
    ARRAY(Approximation) approximations;
    ARRAY(Export) exports;
    ARRAY(CrossResult) results;
    ARRAY(Reproducer) reproducers;
    ARRAY(RunProfile) profiles;
    uint64_t functions, instructions, cycles;
    uint64_t silenced; /* the number of silenced_findings */
    bool interrupted;
} Report;

void report_drop_profiles(Report *report);
void report_clear(Report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

/* Takes the finding's strings. It is silenced if a `gcnsim: ignore RULE` comment on either of its lines names it. */
void report_add(Report *report, Finding *finding);
void report_silence(Report *report, Finding *finding);

void report_skip(Report *report, const Program *program, const Function *function, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Lists a file, or one program of it, that `diag` says could not be read. */
void report_unreadable(Report *report, const char *file, const Diag *diag);

/* Lists a file's code for targets that gcnsim does not model. `targets` ends in NULL. */
void report_unsupported(Report *report, const char *file, const char *const *targets);

/* Moves all of `from` to the end of `into`, and adds the totals. */
void report_absorb(Report *into, Report *from);

/* Puts everything in an order that depends only on the contents, and joins the findings of one rule, producer and
 * consumer: the first occurrence stays, with the worst severity and distance, and the counts add up. Of the
 * reproducers of one group, the shortest stays. */
void report_settle(Report *report);

/* Negative if `a` is the better reproducer of their group. */
int reproducer_order(const Reproducer *a, const Reproducer *b);

size_t report_count(const Report *report, Severity severity);
size_t report_wrong_buffers(const Report *report);

/* Whether code for a supported target was left unanalysed. */
bool report_is_partial(const Report *report);

/* Whether all the code was skipped or unreadable. */
bool report_is_vacuous(const Report *report);

/* Whether it has an error or a wrong buffer, or, if `strict`, a warning. */
bool report_fails(const Report *report, bool strict);

/* Fails if a function `glob` was given and no function was analysed: a mistyped name must not pass as clean. */
bool report_require_match(const Report *report, const char *glob, Diag *diag);
