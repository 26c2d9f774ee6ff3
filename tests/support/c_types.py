"""The types of C declarations, as the compiler lays them out. They are read from its debug information."""

import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness import tool

QUALIFIERS = {"typedef", "const_type", "volatile_type", "restrict_type"}


@dataclass(eq=False)
class Entry:
    tag: str
    entries: dict = field(repr=False)
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list, repr=False)

    @property
    def name(self):
        return self.attributes.get("name", "").split(": ")[-1]

    @property
    def size(self):
        """None if the type is void or incomplete."""
        return int(self.attributes["byte_size"], 0) if "byte_size" in self.attributes else None

    @property
    def type(self):
        """Of a variable, member or parameter; or what a pointer points to, or a function returns."""
        found = self.entries.get(int(self.attributes.get("type", "0").strip("<>"), 16), Entry("void", {}))
        return found.type if found.tag in QUALIFIERS else found

    @property
    def kind(self):
        if self.tag in ("base_type", "enumeration_type"):
            return "float" if "float" in self.attributes["encoding"] else "integer"
        return self.tag

    def members(self, start=0):
        """Each one's offset and type, by name. Those of an unnamed union count as the parent's."""
        found = {}
        for child in self.children:
            offset = start + int(child.attributes.get("data_member_location", "0"), 0)
            found |= {child.name: (offset, child.type)} if child.name else child.type.members(offset)
        return found


@dataclass
class Declarations:
    functions: dict
    types: dict
    numbers: dict


def compile_c(source, *flags):
    done = subprocess.run([tool("gcc"), "-w", *flags, "-xc", "-"], input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:2000]


def declarations(source, flags, pattern):
    """Of the functions, only those whose names match."""
    with tempfile.TemporaryDirectory() as folder:
        listing, built = Path(folder, "listing"), Path(folder, "built.o")
        compile_c(source, *flags, "-fsyntax-only", "-aux-info", listing)
        names = set(re.findall(rf"\*/ extern [^(]*?\b({pattern}) \(", listing.read_text()))
        source += "".join(f"\n#undef {name}\n__typeof__({name}) *pointer_to_{name};" for name in names)
        compile_c(source, *flags, "-g", "-fno-eliminate-unused-debug-types", "-c", "-o", built)
        dump = subprocess.check_output([tool("readelf"), "--debug-dump=info", built], text=True)
    entries, path = {}, []
    for line in dump.splitlines():
        if start := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = entries[int(start[2], 16)] = Entry(start[3], entries)
            path[int(start[1]) :] = [entry]
            if len(path) > 1:
                path[-2].children.append(entry)
        elif attribute := re.match(r" +<\w+> +DW_AT_(\w+) *: (.*)", line):
            path[-1].attributes[attribute[1]] = attribute[2]

    def tagged(tag):
        return [entry for entry in entries.values() if entry.tag == tag]

    return Declarations(
        {entry.name.removeprefix("pointer_to_"): entry.type.type for entry in tagged("variable")},
        {entry.name: entry for entry in tagged("structure_type")},
        {entry.name: int(entry.attributes["const_value"], 0) for entry in tagged("enumerator")},
    )
