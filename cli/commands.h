/* One file in cli/commands/ for each. */
#pragma once

#include "cli/options.h"

ExitStatus command_run(const Options *options);
ExitStatus command_check(const Options *options);
ExitStatus command_crosscheck(const Options *options);
ExitStatus command_fuzz(const Options *options);
ExitStatus command_fix(const Options *options);
ExitStatus command_replay(const Options *options);
ExitStatus command_view(const Options *options);
ExitStatus command_export(const Options *options);
ExitStatus command_disasm(const Options *options);
ExitStatus command_init(const Options *options);
ExitStatus command_rules(const Options *options);
ExitStatus command_merge(const Options *options);
ExitStatus command_help(const Options *options);
