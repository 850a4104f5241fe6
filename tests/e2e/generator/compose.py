"""Composes a scenario and a chain of ways into the files of one program.

In the template files `=== NAME TAGS` opens a template and its body, and `--- SECTION` opens a further section:

    header    C declarations          define   definitions, placed in a file chosen at random
    classes   C++ declarations        later    statements that only the driver runs, after the entry point
    finish    a scenario's last statements

`@name` is an identifier private to one use of a template, and `$T` is the type pointed at. A line that starts with
`+` is only in the correct program and one with `-` only in the faulty one; `!` is `-` with the fault's marker, and `=`
is in both and marked in the faulty one. Code lands in a C file half of the time, unless it needs C++.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).parent
CXX = re.compile(r"::|~|\b(new|delete|try|throw|auto|alignas|QScopedPointer)\b")
FUNCTION = re.compile(r"^(?!static)(\w+ [\w *]+\([^{\n]*\)) \{", re.MULTILINE)
ITEM = [("header", "typedef struct @Item $T;"), ("classes", "{{item}}")]
C_FILES, CXX_FILES = ("one.c", "two.c"), ("three.cpp", "four.cpp")
C_INCLUDES = "".join(f"#include <{name}.h>\n" for name in ("alloca", "stdint", "stdio", "stdlib", "string"))
CXX_HEADERS = "array deque functional list map memory new optional queue set string unordered_map unordered_set"
CXX_INCLUDES = "".join(f"#include <{name}>\n" for name in (*CXX_HEADERS.split(), "utility", "vector"))


@dataclass
class Template:
    name: str
    tags: set[str]
    sections: list[tuple[str, str]]


def read_templates(name: str) -> dict[str, Template]:
    templates = {}
    text = re.sub(r"^(#( .*)?)?\n", "", (HERE / name).read_text(), flags=re.MULTILINE)
    for block in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]:
        title, content = block.split("\n", 1)
        name, *tags = title.split()
        parts = ["body", *re.split(r"^--- (\w+)\n", content, flags=re.MULTILINE)]
        sections = [(kind, part.rstrip("\n")) for kind, part in zip(parts[::2], parts[1::2])]
        templates[name] = Template(name, set(tags), ITEM + sections if "item" in tags else sections)
    return templates


WAYS = read_templates("ways.txt")
SCENARIOS = read_templates("scenarios.txt")
CHOICES = {name: group.sections[0][1].split("\n") for name, group in read_templates("choices.txt").items()}


def rule_of(scenario: str) -> str:
    return scenario.split("/")[0]


@dataclass(frozen=True)
class Plan:
    """Everything that decides a program's text."""

    seed: int
    scenario: str
    faulty: bool
    ways: tuple[str, ...]


def random_plan(seed: int, longest_chain: int) -> Plan:
    rng = random.Random(seed)
    scenario = rng.choice(list(SCENARIOS.values()))
    allowed = {f"needs:{tag}" for tag in scenario.tags} | {"c++"}
    ways = [name for name, way in WAYS.items() if way.tags <= allowed]
    return Plan(seed, scenario.name, rng.random() < 0.5, tuple(rng.choices(ways, k=rng.randint(1, longest_chain))))


@dataclass
class Code:
    text: str
    is_cxx: bool


@dataclass
class Program:
    """The program of a plan. Its identifiers end in `label`, so that many programs can share a unit."""

    plan: Plan
    label: str
    entries: list[str] = field(default_factory=list)  # what a driver calls, in order
    choices: dict[str, str] = field(default_factory=dict)
    parts: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        scenario = SCENARIOS[self.plan.scenario]
        links = [scenario, *(WAYS[name] for name in self.plan.ways)]
        rest = self.code(dict(scenario.sections)["finish"], link=0, incoming=len(links))
        for link in reversed(range(len(links))):
            rest = self.add_link(links[link], link, rest)
        self.add_entry(f"run_{self.label}", rest)

    def choose(self, group: str) -> str:
        return self.choices.setdefault(group, random.Random(f"{self.plan.seed} {group}").choice(CHOICES[group]))

    def variant(self, text: str) -> str:
        marker = f" // expect: {rule_of(self.plan.scenario)}"
        endings = {"- ": "", "! ": marker, "= ": marker} if self.plan.faulty else {"+ ": "", "= ": ""}
        lines = [line for line in text.split("\n") if line[:2] in endings or line[:2] not in ("+ ", "- ", "! ")]
        return "\n".join(line[2:] + endings[line[:2]] if line[:2] in endings else line for line in lines)

    def code(self, text: str, link: int, incoming: int) -> Code:
        text = re.sub(r"\{\{([\w-]+)\}\}", lambda match: self.choose(match[1]), self.variant(text))
        names = {"in": f"p{incoming}", "out": f"p{link + 1}", "next": "@next", "rest": "$rest"}
        names |= {"T": f"T_{self.label}", "stray": f"(T_{self.label} *)spare_{self.label}"}
        text = re.sub(r"\$(\w+)", lambda match: names[match[1]], text)
        text = re.sub(r"@(\w+)", rf"\1_{self.label}_{link}", text)
        return Code(text, bool(CXX.search(re.sub(r"//.*", "", text))))

    def add_link(self, template: Template, link: int, rest: Code) -> Code:
        """Adds one template's declarations, and returns its body with the rest of the chain behind it."""
        declarations = defaultdict(list)
        if any("$next" in text for _, text in template.sections):
            head = self.code("void $next($T *$out)", link, link).text
            self.define(Code(f"{head} {braces(rest.text)}", rest.is_cxx), in_c_header=True)
        for kind, text in template.sections:
            code = self.code(text, link, link)
            code.is_cxx |= "c++" in template.tags
            if "$rest" in code.text:
                inlined = re.sub(r"( *)\$rest", lambda match: indent(braces(rest.text), match[1]), code.text)
                code = Code(inlined, code.is_cxx or rest.is_cxx)
            if kind == "body":
                body = code
            elif kind == "define":
                self.define(code, in_c_header="c++" not in template.tags and "std::" not in text.split("{")[0])
            elif kind == "later":
                self.add_entry(f"later_{self.label}_{link}", code)
            else:
                declarations[kind].append(code.text)
        for kind, texts in declarations.items():
            self.parts[kind][:0] = texts
        return body

    def add_entry(self, name: str, body: Code) -> None:
        self.entries.insert(0, name)
        self.define(Code(f"void {name}(void) {braces(body.text)}", body.is_cxx), in_c_header=True)

    def define(self, code: Code, in_c_header: bool) -> None:
        # The place depends on the name alone, so most code stays put when a chain is shortened.
        rng = random.Random(f"{self.plan.seed} {re.sub(r'[0-9]', '', code.text[:24])}")
        self.parts[rng.choice(CXX_FILES if code.is_cxx else C_FILES + CXX_FILES)].append(code.text)
        self.parts["c functions" if in_c_header else "c++ functions"] += [f"{f};" for f in FUNCTION.findall(code.text)]

    def files(self) -> dict[str, str]:
        text = {name: "".join(f"{part}\n" for part in parts) for name, parts in self.parts.items()}
        header = (
            f'#pragma once\n#include "common.h"\nC_BEGIN\nstatic long spare_{self.label}[16];\n'
            f"{text['header']}{text['c functions']}C_END\n"
            f"#ifdef __cplusplus\n{text.get('classes', '')}{text.get('c++ functions', '')}#endif\n"
        )
        sources = {name: f'#include "program.h"\n\n{text[name]}' for name in C_FILES + CXX_FILES if name in text}
        return {"program.h": header, **sources}


def indent(text: str, margin: str) -> str:
    return "\n".join(margin + line for line in text.split("\n"))


def braces(text: str) -> str:
    return f"{{\n{indent(text, '    ')}\n}}"


def common_files() -> dict[str, str]:
    """What every program includes. unknown() is left to the driver, so the analyzer cannot see its result."""
    linkage = '#define C_BEGIN extern "C" {\n#define C_END }\n#else\n#define C_BEGIN\n#define C_END\n'
    common = f'#pragma once\n{C_INCLUDES}#ifdef __cplusplus\n{CXX_INCLUDES}#include "owners.h"\n{linkage}#endif\n'
    return {"common.h": f"{common}C_BEGIN int unknown(void); C_END\n", "owners.h": (HERE / "owners.h").read_text()}
