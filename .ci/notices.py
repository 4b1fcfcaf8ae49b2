#!/usr/bin/env python3
"""Prints NOTICES.txt: the licences of the libraries that are compiled into lastmove, each text once."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).parents[1]
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
NOTICE = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)
PREFACE = """\
lastmove is compiled together with the libraries below, and with Rust's standard library, which is under the MIT
licence. Where a library offers the MIT licence or the Apache licence, it is used under the first.
.ci/notices.py writes this file."""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--features", "lastmove-extension/python"]
    return subprocess.run(command, cwd=PROJECT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def libraries() -> list[dict[str, Any]]:
    """The crates of others that are linked for some target. Macros and build scripts leave no code of their own."""
    options = ["--package=lastmove-extension", "--edges=normal,no-proc-macro", "--prefix=none"]
    tree = cargo("tree", *options, *(f"--target={target}" for target in TARGETS))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [it for it in packages if it["source"] and (it["name"], f"v{it['version']}") in linked]


def notices(library: dict[str, Any]) -> Iterator[str]:
    """Its own files, and those of what it bundles, such as a font."""
    folder = Path(library["manifest_path"]).parent
    found = [*folder.iterdir(), *folder.glob("assets/*/*")]
    files = sorted(path for path in found if NOTICE.match(path.name) and path.is_file())
    if "MIT" in library["license"] and any("mit" in path.name.lower() for path in files):
        files = [path for path in files if "apache" not in path.name.lower()]
    for path in files:
        yield path.read_text(encoding="utf-8")
    if not files:
        authors = ", ".join(library["authors"]) or "the authors of the library"
        yield (
            f"By {authors}.\n"
            f"Licence: {library['license']}. The package has no text of its own; this file has the standard one."
        )


def main() -> None:
    owned = [(library["name"], text) for library in libraries() for text in notices(library)]
    owned.append(("The page's editor", (PROJECT / "crates/web/page/vendor/LICENSES.txt").read_text(encoding="utf-8")))

    copies = defaultdict(list)
    for name, text in sorted(owned):
        copies[tuple(text.split())].append((name, text))
    sections = [PREFACE]
    for alike in copies.values():
        names = ", ".join(dict.fromkeys(name for name, _ in alike))
        text = "\n".join(line.rstrip() for line in alike[0][1].splitlines()).strip("\n")
        sections.append(f"{'=' * 120}\n{names}\n\n{text}")
    sys.stdout.buffer.write(("\n\n".join(sections) + "\n").encode())


if __name__ == "__main__":
    main()
