#!/usr/bin/env python3
"""Fails when a struct, enum, union or typedef name has two meanings, even if each is local to a file.

usage: check_type_names.py FOLDER...
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# No .cuh: those stand in for vendors' headers, whose names they must repeat.
ENDINGS = {".c", ".h", ".cu"}
NOT_CODE = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", re.DOTALL)
ATTRIBUTE = re.compile(r"__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)")
TAG = re.compile(r"\b(?:struct|enum|union)\s+(\w+)\s*\{")
OWN_TAG = re.compile(r"\s*(?:struct|enum|union)\s+(\w+)")
# The name follows "(*", or else is the last word before any parameters or bounds.
DECLARATOR = re.compile(r"\(\s*\*\s*(\w+)\s*\)|(\w+)\s*(?:\((?!\s*\*)|\[|$)")


def blank(match: re.Match[str]) -> str:
    return " " + "\n" * match[0].count("\n")


def declarators(code: str, start: int) -> list[str]:
    """The parts of the declaration at `start` that commas separate, without what is in braces."""
    parts, braces, brackets = [""], 0, 0
    for character in code[start:]:
        braces += (character == "{") - (character == "}")
        if braces:
            continue
        brackets += (character == "(") - (character == ")")
        if character == ";":
            break
        if character == "," and not brackets:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def definitions(code: str) -> Iterator[tuple[str, int]]:
    """Each name with its offset. `typedef struct NAME NAME` adds no meaning to that of the struct."""
    for tag in TAG.finditer(code):
        yield tag[1], tag.start()
    for typedef in re.finditer(r"\btypedef\b", code):
        parts = declarators(code, typedef.end())
        own = OWN_TAG.match(parts[0])
        for part in parts:
            found = DECLARATOR.search(part.rstrip())
            if found and (name := found[1] or found[2]) != (own and own[1]):
                yield name, typedef.start()


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    places = defaultdict(list)
    for path in sorted(path for folder in sys.argv[1:] for path in Path(folder).rglob("*") if path.suffix in ENDINGS):
        code = ATTRIBUTE.sub(blank, NOT_CODE.sub(blank, path.read_text()))
        for name, offset in definitions(code):
            line = code.count("\n", 0, offset) + 1
            places[name].append(f"{path}:{line}")
    clashes = [f"error: {name} names a type in {', '.join(at)}" for name, at in sorted(places.items()) if len(at) > 1]
    sys.exit("\n".join(clashes) or None)


if __name__ == "__main__":
    main()
