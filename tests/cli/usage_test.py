"""The command line itself: help, completion, and mistakes."""

import re
import shlex
import subprocess
import unittest

from cli import GCNSIM, SOURCE, CliTest, call, gcnsim


def commands():
    table = gcnsim("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", table, re.MULTILINE)


def options_of(command):
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", gcnsim(command, "--help").out, re.MULTILINE)


class Usage(CliTest):
    def test_version(self):
        self.assertRegex(gcnsim("--version").out, r"^gcnsim \d+\.\d+\.\d+\n$")

    def test_no_arguments_gives_the_overview_as_an_error(self):
        self.assert_refused(gcnsim(), "Commands:")

    def test_examples_use_only_their_commands_options(self):
        for command in commands():
            examples = re.findall(r"^  gcnsim (.*)", gcnsim(command, "--help").out, re.MULTILINE)
            self.assertTrue(examples, command)
            for example in examples:
                done = gcnsim(*shlex.split(example), "--help")
                self.assertNotRegex(done.err, "unknown|does not take", example)

    def test_the_manual_and_the_man_page_have_every_option(self):
        manual = (SOURCE / "docs/commands.md").read_text()
        man_page = gcnsim("help", "man").out.replace("\\-", "-")
        for command in commands():
            self.assertIn(f"gcnsim {command}", manual)
            for option in options_of(command):
                self.assertIn(option, manual)
                self.assertIn(option, man_page)

    def test_mistakes_are_named(self):
        for arguments, message in [
            ("chekc a.s", "nearest is 'check'"),
            ("check a.s --strcit", "nearest is '--strict'"),
            ("check a.s --mpcu=gfx906", "nearest is '--mcpu'"),
            ("check a.s --max-cycles 5", "check does not take --max-cycles"),
            ("check a.s --format jsno", "nearest is 'json'"),
            ("check a.s --only waitcnt,waitstate", "nearest is 'wait-state'"),
            ("check a.s --only=", "unknown kind"),
            ("check a.s --mcpu", "--mcpu takes NAME"),
            ("check a.s --strict=yes", "--strict takes no value"),
            ("check a.s --threads 0", "--threads takes a whole number from 1"),
            ("check a.s --threads 2x", "not '2x'"),
            ("check a.s --shard 0/2", "K from 1 to N"),
            ("check a.s --shard 3/2", "K from 1 to N"),
            ("check a.s --baseline absent.json", "absent.json: error: cannot open"),
            ("run a.s --max-cycles -1", "not '-1'"),
            ("check", "check needs FILE"),
            ("run a.s b.s", "'b.s' is a second"),
            ("--mcpu gfx906 check a.s", "a command must come before"),
            ("check -- --strict", "--strict: error: cannot open"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(gcnsim(*arguments.split(), cwd=self.folder), message)

    def test_bash_completes_commands_options_and_values(self):
        script = self.write("completion.bash", gcnsim("help", "bash").out)
        ask = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gcnsim gcnsim "${@: -1}" "${@: -2:1}"'
        for typed, wanted in [("che", "check"), ("run --max", "--max-cycles"), ("check --format s", "sarif"),
                              ("check --mcpu gfx95", "gfx950"), ("check kern", "")]:
            done = call(["bash", "-c", ask + '; echo "${COMPREPLY[*]}"', script, "gcnsim", *typed.split()])
            self.assertEqual(done.out.strip(), wanted, done.err)

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([GCNSIM, "--help"], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("No space left", done.stderr)

    def test_a_closed_pipe_is_an_error(self):
        with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
            reader.wait()
            done = subprocess.run([GCNSIM, "--help"], stdout=reader.stdin, stderr=subprocess.PIPE, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("Broken pipe", done.stderr)


if __name__ == "__main__":
    unittest.main()
