"""Tells whether anyone else has had an embedded store open, whatever program they used, or has put back its files."""

from pathlib import Path


def last_openings(path: Path) -> list[str]:
    """Names for the last two times that the store was opened for writing, the newer one last.

    RocksDB writes a file of options with a higher number at each such opening, and keeps two of them.
    """
    files = [file for file in path.glob("OPTIONS-*") if not file.suffix]
    files.sort(key=lambda file: int(file.name.removeprefix("OPTIONS-")))
    return [f"{file.name} {file.stat().st_mtime_ns}" for file in files[-2:]]


def head(path: Path) -> str:
    """Names the list of files that make up the store. Each opening starts a new list, and a backup has an older one."""
    try:
        return (path / "CURRENT").read_text("latin-1")
    except OSError:
        return ""
