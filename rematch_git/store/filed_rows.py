"""Records which sidecar file holds each of the journal's rows."""

from collections.abc import Iterable

from rematch_git.entries.rows import Row, decode_row, ref_of
from rematch_git.store.journal import Journal


def sidecars_of(journal: Journal, refs: Iterable[str]) -> list[str]:
    return [path for ref in refs for (path,) in journal.query("SELECT sidecar FROM rows WHERE ref = ?", ref)]


def file_under(journal: Journal, sidecar: str, rows: Iterable[Row]) -> None:
    with journal.transaction() as db:
        db.executemany("UPDATE rows SET sidecar = ? WHERE ref = ?", [(sidecar, ref_of(row)) for row in rows])


def refile(journal: Journal, old: str, new: str) -> None:
    with journal.transaction() as db:
        db.execute("UPDATE rows SET sidecar = ? WHERE sidecar = ?", (new, old))


def guests_of(journal: Journal, branch: str, named_in: bytes) -> list[Row]:
    """Return the rows of other branches that are filed under this branch's sidecars and listed
    in `named_in`.
    """
    sidecars = "SELECT path FROM files WHERE kind = 'sidecar' AND branch = ?1"
    query = f"SELECT line FROM rows WHERE sidecar IN ({sidecars}) AND branch != ?1 AND instr(?2, ref)"
    return [decode_row(line) for (line,) in journal.query(query, branch, named_in.decode())]


def forget_sidecar(journal: Journal, sidecar: str) -> None:
    with journal.transaction() as db:
        journal.forget_file(sidecar)
        db.execute("DELETE FROM rows WHERE sidecar = ?", (sidecar,))
        # A ledger continues from the last row number that it read. Renumbering the rows makes it start over.
        kept = db.execute("SELECT ref, branch, line, sidecar FROM rows ORDER BY number").fetchall()
        db.execute("DELETE FROM rows")
        db.executemany("INSERT INTO rows (ref, branch, line, sidecar) VALUES (?, ?, ?, ?)", kept)
