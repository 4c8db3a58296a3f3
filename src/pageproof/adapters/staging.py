"""Build beside the site and swap at the end, so that a failed or killed build changes nothing."""

import fcntl
import os
import shutil
from pathlib import Path


class Staging:
    """One build at a time locks the project's folder; another waits for its turn."""

    def __init__(self, site: Path, project: Path) -> None:
        self.site = site.resolve()
        self.folder = self.site.with_name(f".{self.site.name}-next")
        self.previous = self.site.with_name(f".{self.site.name}-previous")
        self.lock = os.open(project, os.O_RDONLY)
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        self._sweep()

    def publish(self) -> None:
        if self.site.exists():
            # MkDocs leaves hidden files such as .git in place, and so must we.
            for hidden in self.site.glob(".*"):
                if not (self.folder / hidden.name).exists():
                    copy = shutil.copytree if hidden.is_dir() else shutil.copy2
                    copy(hidden, self.folder / hidden.name)
            self.site.rename(self.previous)
        self.folder.rename(self.site)
        self.close()

    def close(self) -> None:
        self._sweep()
        os.close(self.lock)

    def _sweep(self) -> None:
        if self.previous.exists() and not self.site.exists():
            self.previous.rename(self.site)  # a build was killed between its two renames
        for leftover in (self.folder, self.previous):
            shutil.rmtree(leftover, ignore_errors=True)
