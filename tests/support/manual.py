"""Takes the manual's code blocks out, so that tests run what the reader would paste."""

import re

from support.toolchain import ROOT


def blocks(page, language, heading=""):
    """With a heading, only those of that section."""
    text = (ROOT / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def recipe(heading, language, repository="URL", revision="REVISION"):
    found = blocks("docs/recipes.md", language, heading)
    return [block.replace("URL", str(repository)).replace("REVISION", revision) for block in found]


def unprinted(page, printed):
    """The lines that a page shows as output, and that were not printed. Addresses and registers may differ."""

    def plain(line):
        return re.sub(r"0x[0-9a-f]+|\b[sv](\d+|\[\d+:\d+\])|\(/.*/|\((?=\w+\.hip)|\s", "", line)

    lines = set(map(plain, printed.splitlines()))
    shown = [line for block in blocks(page, "text") for line in block.splitlines() if line != "..."]
    return [line for line in shown if plain(line) not in lines]
