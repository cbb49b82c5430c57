/* The parts of the text report. */
#pragma once

#include "cli/formats/wording.h"

typedef enum Ink { INK_PLAIN, INK_BOLD, INK_FAINT, INK_RED, INK_MAGENTA, INK_CYAN, INK_GREEN } Ink;

/* Prints on one line. Control characters become spaces, so that users' text cannot steer the terminal. */
void print_in(TextStyle style, Ink ink, const char *format, ...) G_GNUC_PRINTF(3, 4);

void text_findings_print(const FindingList *findings, TextStyle style);
void text_profile_print(const RunProfile *profile, TextStyle style);
void text_results_print(const Report *report, TextStyle style);
