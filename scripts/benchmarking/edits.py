"""Edits that add a fact to any repository: a call to a new URL, at a place that its export points to."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

HOST = "benchmark.example"
CALLS = {
    ".php": 'file_get_contents("{url}");',
    ".py": 'import urllib.request; urllib.request.urlopen("{url}")',
    ".go": 'benchmark.Get("{url}")',
    ".java": "java.net.http.HttpClient.newHttpClient()"
    '.send(java.net.http.HttpRequest.newBuilder(java.net.URI.create("{url}")).build(), null);',
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"], 'fetch("{url}");'),
}
# These languages have no statements at a file's top level.
SET_UP = {".go": b"func init() { %s }\n", ".java": b"class Benchmark { static { %s } }\n"}
NUMBERS = count()

Fact = dict[str, Any]


class Export:
    def __init__(self, text: bytes) -> None:
        graph = json.loads(text)
        self.nodes: list[Fact] = graph["nodes"]
        self.edges: list[Fact] = graph["edges"]


@dataclass
class Edit:
    file: Path
    original: bytes
    line: int | None
    """The call goes before this line, or else at the end of the file."""
    actor: str
    """The start of the URN of what must make the call."""

    def apply(self) -> None:
        """Each time with another URL, so that no cache has seen the file."""
        lines = self.original.splitlines(keepends=True)
        call = CALLS[self.file.suffix].format(url=f"https://{HOST}/edit-{next(NUMBERS)}").encode() + b"\n"
        if self.line is None:
            lines += [b"\n", SET_UP.get(self.file.suffix, b"%s") % call]
        else:
            below = lines[self.line - 1]
            lines.insert(self.line - 1, below[: len(below) - len(below.lstrip())] + call)
        text = b"".join(lines)
        if self.file.suffix == ".go":
            text = re.sub(rb"(?m)^package \w+", rb'\g<0>; import benchmark "net/http"', text, count=1)
        self.file.write_bytes(text)

    def undo(self) -> None:
        self.file.write_bytes(self.original)

    def has_worked(self, before: Export, after: Export) -> bool:
        """It added its fact, and no syntax error."""
        calls = (edge for edge in after.edges if edge["type"] == "CALLS" and HOST in edge["to"])
        return any(edge["from"].startswith(self.actor) for edge in calls) and errors(after) == errors(before)


def errors(export: Export) -> int:
    return sum(item["code"] == "syntax-error" for node in export.nodes for item in node.get("review", []))


def in_handlers(repository: Path, export: Export) -> Iterator[Edit]:
    """Before a query or a call in a function that handles an endpoint; or else in one that it calls, or in any."""
    outgoing: dict[str, list[Fact]] = defaultdict(list)
    for edge in export.edges:
        outgoing[edge["from"]].append(edge)
    functions = list(dict.fromkeys(edge["to"] for edge in export.edges if edge["type"] == "HANDLED_BY"))
    functions += [edge["to"] for urn in functions for edge in outgoing[urn] if edge["type"] == "CALLS"]
    # Where a framework generates the handlers, the application has only hooks.
    functions += list(outgoing)
    for urn in dict.fromkeys(urn for urn in functions if urn.startswith("cr:function:")):
        acts = (edge for edge in outgoing[urn] if edge["type"] in ("READS", "WRITES", "CALLS"))
        places = ((it["file"], it["line"]) for edge in acts for it in edge["witnesses"] if it.get("line"))
        for path, line in places:
            file = repository / path
            if f":{path}#" in urn and file.suffix in CALLS and starts_statement(file, line):
                yield Edit(file, file.read_bytes(), line, urn)
                break


def in_set_up(repository: Path, export: Export) -> Iterator[Edit]:
    """At the top level of the files that declare the most endpoints."""
    served = (node for node in export.nodes if node["urn"].startswith("cr:endpoint:"))
    files = Counter(witness["file"] for node in served for witness in node["witnesses"] if witness.get("file"))
    files.update({node["name"]: 0 for node in export.nodes if node["label"] == "SourceFile"})
    for path, _ in files.most_common():
        if (file := repository / path).suffix in CALLS:
            yield Edit(file, file.read_bytes(), None, "cr:" if file.suffix in SET_UP else "cr:file:")


def starts_statement(file: Path, line: int) -> bool:
    lines = [text.strip() for text in file.read_bytes().splitlines()[:line]]
    above = next((text for text in reversed(lines[:-1]) if text), b"")
    if not lines or not lines[-1].lstrip(b"$_")[:1].isalpha():
        return False
    if file.suffix == ".py":
        is_continued = lines[-1].startswith((b"el", b"except", b"def ", b"async def ", b"and ", b"or "))
        return above.endswith((b":", b")", b'"""')) and not above.startswith(b"@") and not is_continued
    if file.suffix == ".go":
        return above.endswith((b")", b") {", b"}", b"`")) and not lines[-1].startswith((b"case ", b"func "))
    return above.endswith((b";", b") {", b"=> {")) or above == b"{"
