#include "cli/commands.h"
#include "cli/usage/usage.h"

#define READING "mcpu llvm include defsym "
#define REPORTING "format only ignore baseline strict "

const Command command_table[] = {
    {"run",
     command_run,
     "FILE",
     "Simulate a launch file, or a bare program as one wave, and report what issued too early",
     READING REPORTING "function needless profile stale machine max-cycles threads",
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
