/* Short names for what a timeline shows. The caller frees each. */
#pragma once

#include "traces/trace.h"

/* The kernel's name, or the file's for a bare program. */
char *job_name(const Trace *trace, const TraceJob *job);

/* "launch 2: sgemm", counting from 1; a bare program has only the number. */
char *launch_name(const Trace *trace, uint32_t job);

/* As program_inst_text, but a branch names its target: by its label, or else its line or address. */
char *op_text(const Trace *trace, const TraceOp *op);

/* The comment on a line that program_next_pseudo gave. */
char *pseudo_text(const Trace *trace, uint32_t line);

/* What is missing, for a hazard's arrow: "2 wait states missing", "needs s_waitcnt vmcnt(0)", or else the rule and
 * lanes. */
char *finding_label(const Finding *finding);

/* What to do about it, said of its consumer; or NULL. */
char *finding_remedy(const Finding *finding);
