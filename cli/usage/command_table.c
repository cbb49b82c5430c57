#include "cli/commands.h"
#include "cli/usage/usage.h"

#define READING "mcpu llvm include defsym "
#define REPORTING "format only ignore baseline strict "

const Command command_table[] = {
    {"run",
     command_run,
     "FILE",
     "Simulate a launch file, or a bare program as one wave, and report what issued too early",
     READING REPORTING "function needless profile stale machine max-cycles threads trace trace-workgroups",
     {{"saxpy.json", "Run a kernel over its grid and compare its buffers"},
      {"snippet.s --mcpu gfx906", "Run a few lines of assembly as one wave"}},
     .stops_early = true},

    {"check",
     command_check,
     "FILE...",
     "Look for hazards on every path of every function, with no inputs",
     READING REPORTING "function needless threads shard",
     {{"kernel.s", "Check compiler output or hand-written assembly"},
      {"librocrand.so --mcpu gfx90a --function '*philox*'", "Check some kernels of a library"},
      {"*.hsaco --baseline known.json --format sarif", "Report only what is new, for a CI service"}},
     .stops_early = true},

    {"crosscheck",
     command_crosscheck,
     "FILE...",
     "Judge LLVM's hazard and wait passes on .mir and .ll files or folders of them, or check against run on launch "
     "files",
     READING REPORTING "function needless llc base-llc timeout threads shard",
     {{"llvm/test/CodeGen/AMDGPU --llc build/bin/llc", "Judge every test, for the targets on its RUN lines"},
      {"test.mir --llc new/llc --base-llc old/llc", "Show only what a patch changed"},
      {"saxpy.json", "See which static findings a run confirms"}},
     .stops_early = true},

    {"fuzz",
     command_fuzz,
     "FILE...",
     "Build new MIR from the instructions of MIR files or folders, and shrink what llc misses into lit tests",
     REPORTING "mcpu llvm llc base-llc timeout seed count output threads shard",
     {{"tests/*.mir --llc build/bin/llc -o found", "Write a test for each rule and shape that llc misses"},
      {"tests --mcpu gfx942 --seed 7 --base-llc old/llc", "Look for what a patch changed on one target"}},
     .stops_early = true},

    {"view",
     command_view,
     "TRACE",
     "Show a recorded run as a timeline: in a window, as a picture or as text",
     "png text size overview cycles waves",
     {{"run.trace", "Open the window on the first finding; ? there lists the keys"},
      {"run.trace --png run.png --overview", "Draw every wave over the whole run, with no display"},
      {"run.trace --text --waves 3 --cycles 400-900", "Print part of one wave"}}},

    {"export",
     command_export,
     "TRACE",
     "Write a recorded run's timeline as JSON for Perfetto",
     "output cycles waves",
     {{"run.trace -o run.json", "Export all of it"},
      {"run.trace -o part.json --waves 0-15 --cycles 0-50000", "Export part of a long run"}},
     .stops_early = true},

    {"disasm",
     command_disasm,
     "FILE",
     "Show a program as gcnsim reads it",
     READING "function plain list",
     {{"kernel.hsaco", "List the code with labels, addresses and source lines"},
      {"librocrand.so --mcpu gfx90a --list", "List the kernels of a library, and their arguments"}}},

    {"init",
     command_init,
     "PROGRAM",
     "Write a launch file from a kernel's metadata, and from Triton's .json beside it",
     READING "function output",
     {{"saxpy.hsaco -o launch.json", "Start a launch file, then fill in its sizes and values"},
      {"librocrand.so --mcpu gfx90a --function '*philox*'", "Print one for a kernel of a library"}}},

    {"merge",
     command_merge,
     "REPORT...",
     "Join the JSON reports of --shard runs into the report that one run would have given",
     "format strict",
     {{"shard-*.json", "Read the whole result"}, {"shard-*.json --format json", "Keep it as one file"}}},

    {"help",
     command_help,
     "[TOPIC]",
     "Explain a command; the topics man, bash and zsh print the man page and shell completion",
     "",
     {{"check", "List the options of check"}, {"bash > ~/.gcnsim.bash", "Write completion for bash to source"}}},

    {0},
};
