/* What the commands of `gcnsim replay` share. */
#pragma once

#include "cli/formats/text.h"
#include "traces/replay/search.h"

/* How values are shown. With no type, as unsigned numbers as wide as the location. */
typedef struct Notation {
    char letter; /* x, d, u, f or h; 0 if none was given */
    const struct ElementType *type;
    unsigned count; /* 0 if none was given */
} Notation;

/* Something that the user named. */
typedef struct Subject {
    char *name;
    Location location;
    const struct ElementType *type; /* of a buffer's element, or NULL */
} Subject;

typedef struct Breakpoint {
    unsigned number;
    Subject subject; /* only the name, unless it is a watchpoint */
} Breakpoint;

typedef struct Session {
    const Trace *trace;
    Replay *replay;
    const Survey *survey;
    TextStyle style;
    Diag diag; /* why a command failed */

    uint64_t position; /* where the replay is when a command starts */
    TraceIssue shown;  /* the chosen wave's first issue at or after that */
    uint64_t now;      /* the cycle at which other waves are joined or listed */
    bool after_watch;  /* it stopped for a watchpoint, so a breakpoint here is still to come */

    size_t breakpoint_count;
    unsigned last_number;
    Breakpoint breakpoints[MOST_TRIGGERS];
    Trigger *triggers; /* one for each breakpoint */

    uint32_t next_listed; /* an operation, or TRACE_NONE to list around the one shown */
    bool quits;
} Session;

typedef struct Request {
    const char *argument; /* stripped; may be empty */
    Notation notation;
} Request;

typedef bool Action(Session *session, const Request *request);

/* motion.c */
Action do_continue, do_reverse_continue, do_step, do_reverse_step, do_goto, do_wave, do_finding;

/* Goes to just before this issue, and chooses its wave. */
void session_go(Session *session, TraceSpot spot);

/* Prints the findings at the instruction shown, and then that. */
void session_show(Session *session);

/* breakpoints.c */
Action do_break, do_watch, do_delete, info_breakpoints;
void print_trigger(const Session *session, size_t index, bool backwards);

/* code_places.c */

/* Where the run's code enters a line or has a label or address; for "", the instruction shown. It is a set as
 * Trigger.addresses is, and not empty. The caller frees it. NULL on failure. */
GHashTable *addresses_named(Session *session, const char *name);

const TraceOp *first_op_among(const TraceJob *job, GHashTable *addresses); /* NULL if there is none */

/* values.c */
Action do_print, do_examine, info_registers;

/* Appends the values on one line: "5", "5 in all lanes", "0, 1, 2, 3, ... 63". */
void append_values(GString *text, const Subject *subject, const Values *values, Notation notation, LaneMask lanes);

/* why.c */
Action do_why, do_follow;

/* "at cycle 4 by wave 0, line 3: ...", for a trigger that fired at `issue`. The caller frees it. */
char *writer_sentence(const Session *session, const Trigger *trigger, const TraceIssue *issue);

/* Says which results the instruction shown misses in a subject that is stale. */
void print_staleness(const Session *session, const Subject *subject);

/* info.c and pending.c */
Action do_list, info_waves, info_findings, info_pending;

/* subject.c */

/* A register, or else memory. `registers_point` makes a register stand for the address that it holds. The caller frees
 * the name. */
bool subject_parse(Session *session, const char *text, bool registers_point, Subject *subject);
bool subject_read(Session *session, const Subject *subject, Values *values);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

/* "y[3]", "0x1000", "lds:64" */
void append_address(GString *text, const Session *session, const Location *location);

/* commands.c */

/* Prints the error if it fails. */
bool session_execute(Session *session, const char *line);

/* What an empty line at the prompt means after this one, or NULL. The caller frees it. */
char *command_to_repeat(const char *line);

/* phrases.c */

#define session_fail(session, ...) diag_fail(&(session)->diag, (Span){0}, __VA_ARGS__)

/* Decimal, or hexadecimal after 0x. Commas between thousands are allowed. */
bool number_parse(const char *text, uint64_t *number);

/* The request's argument. `what` names it in the error. */
bool number_argument(Session *session, const Request *request, const char *what, uint64_t *number);

void print_line(const Session *session, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* As it was written, where that spells it out. The caller frees it. */
char *inst_words(const Session *session, const Inst *inst);

/* "kernel.cl:12", or NULL without debug information. The caller frees it. */
char *inst_source(const Session *session, const Inst *inst);

/* "line 12: v_mov_b32 v2, 0", or "0x1a40 (kernel.cl:12): ..." in a binary. The caller frees it. */
char *inst_sentence(const Session *session, const Inst *inst);

static inline const TraceWave *session_wave(const Session *session) {
    return &session->trace->waves.items[session->shown.wave];
}

static inline const TraceJob *session_job(const Session *session) {
    return trace_job_of(session->trace, session->shown.wave);
}
