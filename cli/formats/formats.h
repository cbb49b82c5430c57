/* A settled report, printed to standard output as text, JSON or SARIF. */
#pragma once

#include "sim/report/report.h"

typedef struct TextStyle {
    bool strict; /* warnings in full */
    bool colour;
} TextStyle;

void text_report_print(const Report *report, TextStyle style);

enum { MAX_SHARDS = 1000000 };

/* Which part of the work a report covers. All zero for the whole of it. */
typedef struct Shard {
    uint32_t number, count; /* from 1 */
    const char *work;       /* an interned checksum of the command line */
    const char *function;   /* --function, interned; or NULL */
} Shard;

/* The JSON form leaves nothing out, so a report that is read back prints the same in every format. */
void json_report_print(const Report *report, Shard shard);

/* `report` must be empty, and needs clearing even after a failure. */
bool json_report_read(const char *path, Report *report, Shard *shard, Diag *diag);

void sarif_report_print(const Report *report);
