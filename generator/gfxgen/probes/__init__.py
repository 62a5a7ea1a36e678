"""Small kernels whose compiled code answers a question, and the reading of the compiler's own."""

from pathlib import Path


def probe_files(folder: Path) -> dict[Path, str]:
    """The probes' sources, by where they go in a scratch folder."""
    sources = (file for file in Path(__file__).parent.iterdir() if file.suffix in (".hpp", ".hip", ".cu"))
    return {folder / file.name: file.read_text(encoding="utf-8") for file in sources}
