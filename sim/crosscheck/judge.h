/* The verdict on each function that one llc makes of one subject. */
#pragma once

#include "sim/crosscheck/llc.h"
#include "sim/report/filter.h"

typedef struct JudgeOptions {
    Llc llc;
    Llc base;             /* its `path` is NULL if there is none */
    const char *function; /* a glob, or NULL for all */
    const Filter *filter; /* what it leaves out is no miss */
    bool needless;        /* keep the notes behind each `excess` as findings */
} JudgeOptions;

/* Adds a result for each function, and the findings behind them. If llc fails, that is the one result. */
void judge_subject(const Llc *llc, const LlcSubject *subject, const JudgeOptions *options, Report *report);
