"""Writes the manual's reference from the public C headers. scripts/bindings.py runs it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import c_interface

PAGE = c_interface.HEADERS.parent.parent / "docs" / "reference.md"
OPENING = """# Reference

This page lists every public function, type and macro of the C interface. `scripts/bindings.py` generates it
from the headers, so edit those and not this page. [The interface](interface.md) explains the rules that all
calls share.
"""
PIECE = re.compile(
    r"(?P<comment>/\*.*?\*/)"
    r"|(?P<directive>#(?:\\\n|[^\n])*)"
    r"|(?P<declaration>\w(?:/\*.*?\*/|\{(?:/\*.*?\*/|[^}])*\}|[^;])*;(?: +/\*.*?\*/)?)"
    r"|(?P<gap>\n\n)",
    re.DOTALL,
)
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
CODE_IN_PROSE = re.compile(
    r'`[^`]*`|(?:#include )?"[^"]*"|<[\w/.]+>|\((?:T|wf::item) [^)]*\)|\b(?:options\.|wf::)\w+'
    r"|\b(?:wf|WF|WAVEFOLD)_\w+(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?"
)


@dataclass
class Entry:
    """A comment, and the declarations that follow it with no gap."""

    comment: str = ""
    names: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


def _prose(comment: str) -> str:
    """Markdown, in which a comment's indented lines are code."""

    def plain(text: str) -> str:
        return re.sub(r"[*<\[#\\]", lambda found: "&lt;" if found[0] == "<" else f"\\{found[0]}", text)

    def marked(text: str) -> str:
        code = [f"`{each.strip('`')}`" for each in CODE_IN_PROSE.findall(text)]
        return "".join(plain(a) + b for a, b in zip(CODE_IN_PROSE.split(text), [*code, ""], strict=True))

    text = re.sub(r"^ \* ?", "", comment[2:-2].strip(" -\n"), flags=re.MULTILINE)
    parts = re.split(r"((?:^  .*\n?)+)", text, flags=re.MULTILINE)
    blocks = [
        re.sub(r"^  ", "    ", part.rstrip(), flags=re.MULTILINE) if i % 2 else marked(part.strip())
        for i, part in enumerate(parts)
    ]
    return "\n\n".join(block for block in blocks if block)


def _name(declaration: str) -> str:
    bare = COMMENT.sub("", declaration).strip()
    if bare.startswith("enum"):
        return ""
    return str(re.findall(r"(\w+);$" if bare.startswith("typedef") else r"(\w+)\(", bare)[0])


def entries(header: Path) -> list[Entry]:
    """The first is the header's own comment. Private names and macros' bodies are left out."""
    text = re.sub(r"^/\* clang-format .*\n", "", header.read_text(), flags=re.MULTILINE)
    text = re.sub(r"^#ifdef __cplusplus$.*?^#(endif|elif|else).*?\n", "", text, flags=re.DOTALL | re.M)
    found = [Entry()]
    for piece in PIECE.finditer(text):
        if piece["gap"] or (piece["comment"] and found[-1].comment + "".join(found[-1].code)):
            found.append(Entry())
        entry = found[-1]
        if piece["comment"]:
            entry.comment = piece["comment"]
        elif macro := re.match(
            r"#define ((?:WF|wf)_\w*[^\W_])\b(\([^)]*\)| \w+$)?", piece["directive"] or ""
        ):
            entry.names.append(macro[1])
            entry.code.append(macro[0])
        elif piece["declaration"] and not (name := _name(piece["declaration"])).endswith("_"):
            entry.names += [name] if name else []
            entry.code.append(piece["declaration"])
    return [found[0], *(entry for entry in found[1:] if entry.code)]


def headers() -> list[Path]:
    """c_types.h has nothing public."""
    found = [header for header in c_interface.HEADERS.glob("*.h") if header.name != "c_types.h"]
    return sorted(found, key=lambda header: (header.name != "wavefold.h", header.name))


def page_text() -> str:
    links = " · ".join(f"[{header.name}](#{header.stem}h)" for header in headers())
    parts = [OPENING.strip(), links]
    for header in headers():
        own, *others = entries(header)
        parts += [f"## {header.name}", _prose(own.comment)]
        for entry in others:
            title = ", ".join(f"`{name}`" for name in entry.names) or "Constants"
            parts += [f"### {title}", "\n".join(["```c", *entry.code, "```"]), _prose(entry.comment)]
    return "\n\n".join(part for part in parts if part) + "\n"
