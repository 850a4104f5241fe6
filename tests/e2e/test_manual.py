"""The man page and the completions cover the program's --help, as man and each shell really show them."""

import re
from collections.abc import Iterable
from pathlib import Path

from harness import ALLOCMATCH, ProjectTest

BUILT = ALLOCMATCH.parent / "packaging"

# Each script takes the completion file and command lines, and prints the candidates for each line, then "==".
BASH = """
source /usr/share/bash-completion/bash_completion
source "$1"
compopt() { :; }
for COMP_LINE in "${@:2}"; do
    read -ra COMP_WORDS <<<"$COMP_LINE"
    [[ $COMP_LINE != *" " ]] || COMP_WORDS+=("")
    COMP_POINT=${#COMP_LINE} COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
    _allocmatch allocmatch
    printf '%s\\n' "${COMPREPLY[@]}" ==
done
"""
FISH = """
source $argv[1]
for line in $argv[2..]
    complete -C $line | string split -f1 \\t
    echo ==
end
"""
# Zsh completes only at a terminal. Ctrl-A there inserts every candidate, and Ctrl-B prints the line and clears it.
ZSH = r"""
mkdir $HOME/functions && cp $1 $HOME/functions/_allocmatch
cat >$HOME/.zshrc <<'END'
PS1=ready
fpath=($HOME/functions $fpath)
autoload -U compinit && compinit -u -D
zle -C everything complete-word _generic
zstyle ':completion:everything:*' completer _all_matches _complete
zstyle ':completion:everything:*' insert true
show() { print -l -- ${(z)BUFFER} '==' >>$HOME/candidates; BUFFER= }
zle -N show
bindkey -e '^A' everything '^B' show
END
zmodload zsh/zpty
zpty shell zsh -d -i
zpty -r shell output '*ready*'
for line in $@[2,-1]; zpty -w -n shell "$line"$'\C-a\C-b'
zpty -w shell 'echo fini${:-}shed'
zpty -r shell output '*finished*'
cat $HOME/candidates
"""


class Manual(ProjectTest):
    def setUp(self) -> None:
        super().setUp()
        overview = self.allocmatch("--help").stdout
        self.commands = re.findall(r"^  (\w+)  ", overview, re.MULTILINE)
        self.assertLessEqual({"check", "lsp", "rules"}, set(self.commands))
        helps = {"": overview, **{name: self.allocmatch(name, "--help").stdout for name in self.commands}}
        self.options = {name: set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)) for name, text in helps.items()}
        self.assertIn("--fix", self.options["check"])
        self.rules = [line.split()[0] for line in self.allocmatch("rules").stdout.splitlines()]

    def accepted_values(self, option: str) -> list[str]:
        refusal = self.allocmatch("check", option, "?", status=2).stderr
        return refusal.partition("one of ")[2].partition(";")[0].split(", ")

    def assert_completes(self, shell: list[str], completion: Path) -> None:
        self.write("folder/a.cpp", "")
        expected: dict[str, Iterable[str]] = {"": self.commands, "explain ": self.rules}
        expected |= {f"{name} --".lstrip(): options for name, options in self.options.items()}
        expected |= {f"check {name} ": self.accepted_values(name) for name in ("--format", "--fail-on", "--color")}
        expected |= {"check folder/": ["folder/a.cpp"], "check -p f": ["folder"]}
        lines = [f"allocmatch {line}" for line in expected]
        run = self.command(*shell, completion, *lines, env={"TERM": "vt100", "PATH": f"{ALLOCMATCH.parent}:/usr/bin"})
        self.assertEqual(run.stderr, "")
        answers = run.stdout.removesuffix("==\n").split("==\n")
        for (line, wanted), answer in zip(expected.items(), answers, strict=True):
            offered = {word.rstrip("=/") for word in answer.split()}
            self.assertEqual(set(wanted) - offered, set(), f"missing after `allocmatch {line}`: {answer}")
            self.assertEqual("--fix" in offered, line == "check --", line)

    def test_bash(self) -> None:
        self.assert_completes(["bash", "-c", BASH, "bash"], BUILT / "allocmatch.bash")

    def test_fish(self) -> None:
        self.assert_completes(["fish", "--no-config", "-c", FISH], BUILT / "allocmatch.fish")

    def test_zsh(self) -> None:
        self.assert_completes(["zsh", "-f", "-c", ZSH, "zsh"], BUILT / "allocmatch.zsh")

    def test_man_page(self) -> None:
        self.command("mandoc", "-T", "lint", "-W", "warning", BUILT / "allocmatch.1")
        page = re.sub(".\b", "", self.command("mandoc", "-T", "ascii", BUILT / "allocmatch.1").stdout)
        general, *sections = re.split(r"^   allocmatch ", page, flags=re.MULTILINE)
        self.assertEqual([section.split()[0] for section in sections], self.commands)
        for name, section in zip(["", *self.commands], [general, *sections]):
            self.assertLessEqual(self.options[name] - {"--help"}, set(re.findall(r"--[\w-]+", section)), name)
        self.assertLessEqual(set(self.rules), set(page.split()))
