"""Work in a clone of featlab, after a `git pull` that could not merge its notebooks by line."""

import shutil
import subprocess
from pathlib import Path

from featlab.teaching.notebook_files import PARTS, parse_notebook, write_notebook
from featlab.teaching.upgrade.changes import Changes
from featlab.teaching.upgrade.merge import merge


def git(clone: Path, *words: str) -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    if not shutil.which("git"):
        return None
    done = subprocess.run(["git", *words], cwd=clone, capture_output=True)
    return None if done.returncode else done.stdout


def _is_resolved(path: Path, as_git_left_it: bytes) -> bool:
    content = path.read_bytes()
    return content != as_git_left_it and b"\n<<<<<<< " not in content


def finish_pull(clone: Path) -> Changes:
    """Merge cell by cell each notebook that git has left in conflict."""
    changes = Changes(clone)
    unmerged = git(
        clone, "diff", "--name-only", "--relative", "-z", "--diff-filter=U", "--", *PARTS
    )
    # In a merge, the reader's side is git's "ours". Under a stash or a rebase it is "theirs".
    merging = git(clone, "rev-parse", "--verify", "MERGE_HEAD") is not None
    for name in sorted(set((unmerged or b"").decode().split("\0"))):
        if not name.endswith(".ipynb"):
            continue
        base, ours, theirs = (git(clone, "show", f":{stage}:./{name}") for stage in (1, 2, 3))
        if not (base and ours and theirs) or _is_resolved(clone / name, ours):
            continue
        mine, new = (ours, theirs) if merging else (theirs, ours)
        with changes.attempt():
            merged = merge(*(parse_notebook(side, clone / name) for side in (base, mine, new)))
            changes.back_up(name, mine)
            write_notebook(merged.notebook, clone / name)
            git(clone, "add", "--", name)
            changes.note_update(name, merged.conflicts)
    if changes.updated and merging:
        changes.remarks.append("To finish git's merge, run: git commit --no-edit")
    return changes
