"""Tables as people save them: CSV with any usual separator, TSV, plain lines and xlsx.

cells and workbook turn a file into rows of text. For a term list, headings says what each column holds, layouts turns
the rows into entries, and terms joins and links those. records reads a table with fixed columns.
"""

from ontokom_kg.graph.files.sheets.cells import SUFFIXES
from ontokom_kg.graph.files.sheets.records import read
from ontokom_kg.graph.files.sheets.terms import read_terms

__all__ = ["SUFFIXES", "read", "read_terms"]
