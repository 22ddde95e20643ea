"""Checks the public surface against docs/api.txt. With --add, first lists what is new.

A line that has gone is a broken promise, so nothing here removes one. Run `cargo doc` and
`cargo build` first. The Rust items come from rustdoc's pages, which, unlike its JSON, follow the
facade's re-exports into the inner packages.
"""

import html
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
LISTING = ROOT / "docs/api.txt"
# Other auto traits, and those that only the compiler names, are not promised.
UNPROMISED = {
    "Freeze",
    "RefUnwindSafe",
    "StructuralPartialEq",
    "UnsafeUnpin",
    "Unpin",
    "UnwindSafe",
}


def plain(markup: str) -> str:
    markup = re.sub(r'<a href="#" class="tooltip".*?</a>', "", markup).replace("</div>", " ")
    words = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div"))).split()
    text = re.sub(r",? \)", ")", " ".join(words).replace("( ", "("))
    return text.replace("pub ", "").rstrip(",;")


def found(pattern: str, text: str) -> list[str]:
    return [plain(it) for it in re.findall(pattern, text, re.DOTALL)]


def rust_item(page: str) -> Iterator[str]:
    """Its declaration, members and traits."""
    page = re.split(r'<h2 id="(?:blanket-implementations|implementors|foreign-impls)"', page)[0]
    own, *traits = re.split(r'<h2 id="(?:trait|synthetic)-implementations"', page)
    declaration = found(r'<pre class="rust item-decl">(.*?)</pre>', own)[0]
    yield re.split(r" \{|\(/\*", declaration)[0]
    own = re.split(r'<h2 id="deref-methods', own)[0]
    yield from found(r'<span id="structfield.[^>]*>.*?<code>(.*?)</code>', own)
    yield from found(r'<section id="variant\..*?<h3 class="code-header">(.*?)</h3>', own)
    yield from found(r'<span id="variant\.[^"]*\.field\.[^>]*>.*?<code>(.*?)</code>', own)
    yield from found(r'<h4 class="code-header">(.*?)</h4>', own)
    for header in found(r'<h3 class="code-header">(.*?)</h3>', "".join(traits)):
        trait = re.sub(r"^impl(<.*?>)? ", "", header.split(" for ")[0])
        if trait not in UNPROMISED and not trait.startswith("!"):
            yield f"impl {trait}" if trait.isidentifier() else header


def rust() -> Iterator[str]:
    folder = TARGET / "doc/passflow"
    for link in re.findall(r'<li><a href="([^"#]*\.html)">', (folder / "all.html").read_text()):
        path = re.sub(r"\w+\.(\w+)\.html", r"\1", link).replace("/", "::")
        yield from (f"rust {path}: {it}" for it in rust_item((folder / link).read_text()))


def glsl() -> Iterator[str]:
    """Functions, structs, constants and macros. What is named `passflow…` is private."""
    items = r"^(?:\w+ \w+\([^)]*\)|struct \w+|const \w+ \w+|#define \w+\([^)]*\))"
    for file in (ROOT / "shaders/glsl/passflow").iterdir():
        for item in re.findall(items, file.read_text(), re.MULTILINE):
            if "passflow" not in item.lower():
                yield f"glsl {file.name}: {' '.join(item.split())}"


def command_line() -> Iterator[str]:
    def help_of(*command: str) -> str:
        return subprocess.check_output([TARGET / "debug/passflow", *command, "-h"], text=True)

    for command in re.findall(r"^  ([a-z]+)  ", help_of(), re.MULTILINE):
        if command != "help":
            flags = re.findall(r"^ +(?:-\w, )?(--[\w-]+)", help_of(command), re.MULTILINE)
            yield from (f"command {command}: {flag}" for flag in flags)


def names_in_tables(kind: str, page: str, since: str) -> Iterator[str]:
    """Those in each table's first column, after the heading `since`."""
    text = (ROOT / "docs" / page).read_text()
    for cell in re.findall(r"^\| (`[^|]*)\|", text[text.index(since) :], re.MULTILINE):
        yield from (f"{kind}: {name}" for name in re.findall(r"`([^`]+)`", cell))


def main() -> None:
    keys = names_in_tables("scene key", "scenes.md", "#")
    outputs = names_in_tables("output", "program.md", "## Output")
    surface = {*rust(), *glsl(), *command_line(), *keys, *outputs}
    listed = set(LISTING.read_text().splitlines())
    if sys.argv[1:] == ["--add"]:
        listed |= surface
        LISTING.write_text("".join(f"{line}\n" for line in sorted(listed)))
    faults = [f"gone, which breaks users: {line}" for line in sorted(listed - surface)]
    faults += [f"new; hide it, or keep it with --add: {line}" for line in sorted(surface - listed)]
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"all {len(listed)} public items are there")


if __name__ == "__main__":
    main()
