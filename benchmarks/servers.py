"""The server matrix: the store's contract suite and a week's round, on each server that is installed.

Usage: python -m benchmarks.servers [NAME...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

SERVERS = {
    "ds": "Fuseki, TDB2, union default graph",
    "plain": "Fuseki, TDB2",
    "base": "Fuseki, TDB2 under an OWL reasoner",
    "oxigraph": "Oxigraph's server",
    "rdf4j": "RDF4J's native store",
    "rdf4j-rdfs": "RDF4J's native store with an RDFS reasoner",
    "virtuoso": "Virtuoso",
}
READ_ONLY = {"virtuoso"}  # their writes are to be refused, so they need not keep the contract
SUITES = {
    "Contract": "test_contract.py",
    "Reading": "test_round.py::test_reading",
    "A week's round": "test_round.py::test_a_round",
    "Trial by `init`": "test_round.py::test_writing_is_refused_only_without_transactions",
}


def outcomes(server: str) -> dict[str, list[str]]:
    """Of each suite's tests: "passed", "failure", "error" or "skipped"."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        tests = [f"tests/store/{suite}" for suite in SUITES.values()]
        command = [sys.executable, "-m", "pytest", *tests, f"--server={server}", f"--junitxml={report}"]
        subprocess.run(command, capture_output=True)
        cases = [case for case in ElementTree.parse(report).iter("testcase") if server in case.attrib["name"]]
    found: dict[str, list[str]] = {title: [] for title in SUITES}
    for case in cases:
        name = f"{case.attrib['classname'].rpartition('.')[2]}.py::{case.attrib['name']}"
        title = next(title for title, suite in SUITES.items() if name.startswith(suite))
        found[title].append(case[0].tag if len(case) else "passed")
    return found


def cell(results: list[str]) -> str:
    return "not installed" if "skipped" in results else f"{results.count('passed')} of {len(results)}"


def main(names: list[str]) -> int:
    print("| Server |", " | ".join(SUITES), "|\n" + "|---" * (len(SUITES) + 1) + "|")
    failed = []
    for name in names or SERVERS:
        found = outcomes(name)
        print("|", " | ".join([SERVERS[name], *map(cell, found.values())]), "|", flush=True)
        excused = ("Contract", "A week's round") if name in READ_ONLY else ()
        needed = [results for title, results in found.items() if title not in excused]
        if not all(results and set(results) <= {"passed", "skipped"} for results in needed):
            failed.append(name)
    for name in failed:
        print(f"To see what failed: pytest tests/store/test_contract.py tests/store/test_round.py --server={name}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
