"""Tells whether anyone else has had an embedded store open, whatever program they used."""

from pathlib import Path


def last_openings(path: Path) -> list[str]:
    """Names for the last two times that the store was opened for writing, the newer one last.

    RocksDB writes a file of options with a higher number at each such opening, and keeps two of them.
    """
    files = [file for file in path.glob("OPTIONS-*") if not file.suffix]
    files.sort(key=lambda file: int(file.name.removeprefix("OPTIONS-")))
    return [f"{file.name} {file.stat().st_mtime_ns}" for file in files[-2:]]
