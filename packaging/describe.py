"""Fills the templates of the man page and the shell completions from the program's own --help.

usage: describe.py PROGRAM OUTPUT_FOLDER
"""

import re
import shlex
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

# What a word may be: "file", "folder", "program", "none", or choices with spaces between them.
Words = str

FORMATS = ("text", "json", "sarif", "github", "gitlab")
VALUES: dict[str, Words] = {
    "FILE": "file",
    "DIR": "folder",
    "FORMAT": " ".join(FORMATS),
    "FORMAT=FILE": " ".join(f"{name}=" for name in FORMATS),
    "LEVEL": "warning error never",
    "WHEN": "auto always never",
}
OPTION_LINE = re.compile(r"^  (?:(-\w), )?(--[\w-]+)(?:=(\S+))? +(.*)$", re.MULTILINE)


class Option(NamedTuple):
    short: str
    long: str
    value: str  # its name in --help; empty for a switch
    summary: str

    @property
    def names(self) -> list[str]:
        return [name for name in (self.short, self.long) if name]

    @property
    def words(self) -> Words:
        return VALUES.get(self.value, "none")


class Command(NamedTuple):
    name: str
    summary: str
    synopsis: str
    options: list[Option]
    operand: Words


class Interface(NamedTuple):
    version: str
    options: list[Option]
    commands: list[Command]
    rules: dict[str, str]


def read_interface(program: str) -> Interface:
    def ask(*arguments: str) -> str:
        return subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=True, text=True).stdout

    def options_in(text: str) -> list[Option]:
        return [Option(*fields) for fields in OPTION_LINE.findall(text)]

    def read_command(name: str, summary: str) -> Command:
        text = ask(name, "--help")
        synopsis = text.splitlines()[1].strip()
        operands = {"PROGRAM": "program", "PATH": "file", "RULE": " ".join(rules)}
        operand = next((words for word, words in operands.items() if word in synopsis), "none")
        return Command(name, summary, synopsis, options_in(text), operand)

    rules = dict(re.findall(r"^(\S+) +\S+ +(.*)$", ask("rules"), re.MULTILINE))
    overview = ask("--help")
    listed = re.findall(r"^  (\S+) +(.*)$", overview.partition("Commands:")[2].partition("\n\n")[0], re.MULTILINE)
    return Interface(ask("--version").strip(), options_in(overview), [read_command(*row) for row in listed], rules)


def roff(text: str) -> str:
    return text.replace("\\", r"\e").replace("-", r"\-").replace("`", r"\(aq")


def roff_paragraph(text: str) -> str:
    lines = textwrap.wrap(text.removesuffix(".") + ".", 70, break_on_hyphens=False)
    return "\n".join((r"\&" if line[0] in ".'" else "") + roff(line) for line in lines)


def man_options(options: list[Option]) -> Iterator[str]:
    for option in options:
        names = ", ".join(rf"\fB{roff(name)}\fR" for name in option.names)
        value = rf" \fI{roff(option.value)}\fR" if option.value else ""
        yield f".TP\n{names}{value}\n{roff_paragraph(option.summary)}"


def man_page(interface: Interface) -> dict[str, list[str]]:
    commands = []
    for command in interface.commands:
        commands.append(f'.SS "{roff(command.synopsis)}"\n{roff_paragraph(command.summary)}')
        commands.extend(man_options([option for option in command.options if option.long != "--help"]))
    return {
        "VERSION": [interface.version],
        "OPTIONS": list(man_options(interface.options)),
        "COMMANDS": commands,
        "RULES": [f".TP\n.B {roff(rule)}\n{roff_paragraph(summary)}" for rule, summary in interface.rules.items()],
    }


def bash_case(command: Command) -> str:
    names = " ".join(option.long for option in command.options)
    values = (f'[{name}]="{option.words}"' for option in command.options if option.value for name in option.names)
    body = [f'options="{names}"', f'operand="{command.operand}"', f"values=({' '.join(values)})", ";;"]
    return "\n        ".join([f"    {command.name})", *body])


def bash(interface: Interface) -> dict[str, list[str]]:
    first_words = [command.name for command in interface.commands] + [option.long for option in interface.options]
    return {"FIRST_WORDS": [" ".join(first_words)], "COMMANDS": [bash_case(each) for each in interface.commands]}


def zsh_action(words: Words) -> str:
    if words.endswith("="):
        return f"{{compset -P '*=' && _files || compadd -S '' {words}}}"
    return {"file": "_files", "folder": "_files -/", "none": " "}.get(words, f"({words})")


def zsh_options(options: list[Option], indent: str) -> Iterator[str]:
    for option in options:
        summary = re.sub(r"[][:\\]", r"\\\g<0>", option.summary)
        value = f":{option.value}:{zsh_action(option.words)}" if option.value else ""
        for name in option.names:
            joiner = ("=" if name == option.long else "+") if option.value else ""
            repeats = "*" if option.value else ""
            yield indent + shlex.quote(f"{repeats}{name}{joiner}[{summary}]{value}") + " \\"


def zsh_case(command: Command) -> str:
    operand = "*:::program:_normal" if command.operand == "program" else f"*:operand:{zsh_action(command.operand)}"
    lines = [f"  {command.name})", "    _arguments -S \\", *zsh_options(command.options, "      ")]
    return "\n".join([*lines, f"      {shlex.quote(operand)}", "    ;;"])


def zsh(interface: Interface) -> dict[str, list[str]]:
    return {
        "SUMMARIES": ["  " + shlex.quote(f"{command.name}:{command.summary}") for command in interface.commands],
        "OPTIONS": list(zsh_options(interface.options, "  ")),
        "COMMANDS": [zsh_case(command) for command in interface.commands],
    }


def fish_line(command: str, *arguments: str) -> str:
    return shlex.join(["complete", "-c", "allocmatch", "-n", f'__allocmatch_command_is "{command}"', *arguments])


def fish_words(words: Words) -> list[str]:
    choices = {"folder": "(__fish_complete_directories)", "program": "(__fish_complete_command)", "none": ""}
    return ["-F"] if words == "file" else ["-f", "-a", choices.get(words, words)]


def fish_options(command: str, options: list[Option]) -> Iterator[str]:
    for option in options:
        short = ["-s", option.short[1:]] if option.short else []
        value = ["-r", *fish_words(option.words)] if option.value else []
        yield fish_line(command, *short, "-l", option.long[2:], *value, "-d", option.summary)


def fish(interface: Interface) -> dict[str, list[str]]:
    lines = list(fish_options("", interface.options))
    for command in interface.commands:
        lines += ["", fish_line("", "-a", command.name, "-d", command.summary)]
        lines += [fish_line(command.name, *fish_words(command.operand)), *fish_options(command.name, command.options)]
    return {"COMMANDS": lines}


def main() -> None:
    program, folder = sys.argv[1:]
    interface = read_interface(program)
    for suffix, describe in (("1", man_page), ("bash", bash), ("zsh", zsh), ("fish", fish)):
        text = (Path(__file__).parent / "templates" / f"allocmatch.{suffix}.in").read_text()
        for name, lines in describe(interface).items():
            text = text.replace(f"@{name}@", "\n".join(lines))
        Path(folder, f"allocmatch.{suffix}").write_text(text)


if __name__ == "__main__":
    main()
