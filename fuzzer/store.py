"""A campaign's folder: `batches/NAME-FIRST-LAST.json.gz`, each written whole, and `findings/NAME-seedN.rs`.

NAME is the profile's, or for `scalars` with K statics, `kK`. A batch is a JSON object: `format`, and the fields of
`Batch`, with each export's data in base 64 and the profile by its name.
"""

from __future__ import annotations

import base64
import gzip
import json
import re
import zlib
from pathlib import Path

from ..errors import CompileError, Diagnostic, Position
from ..plumbing.files import write_file
from .profiles import SCALARS, AnyProfile
from .running.batches import Batch, Export
from .running.outcomes import Outcome

FORMAT = 1


class Store:
    def __init__(self, folder: Path, static_count: int, profile: AnyProfile = SCALARS) -> None:
        self._folder = folder
        self._profile = profile
        self._prefix = f"k{static_count}" if profile.has_statics else profile.name

    def stored(self) -> list[range]:
        pattern = re.compile(rf"{self._prefix}-(\d+)-(\d+)\.json\.gz")
        matches = [pattern.fullmatch(path.name) for path in self._folder.glob("batches/*")]
        return sorted((range(int(m[1]), int(m[2]) + 1) for m in matches if m), key=lambda seeds: seeds.start)

    def finding_path(self, seed: int) -> Path:
        (self._folder / "findings").mkdir(parents=True, exist_ok=True)
        return self._folder / "findings" / f"{self._prefix}-seed{seed}.rs"

    def read(self, seeds: range) -> Batch | None:
        path = self._path(seeds)
        if not path.exists():
            return None
        try:
            stored = json.loads(gzip.decompress(path.read_bytes()))
            if (found := stored["format"]) > FORMAT:
                problem = f"the campaign is from a newer xmir: it has format {found}, not {FORMAT}"
                raise CompileError(Diagnostic(problem, Position(str(path))))
            return Batch(
                {int(seed): source for seed, source in stored["sources"].items()},
                [
                    Export(level, indices, base64.b64decode(data), failure and Outcome(*failure))
                    for level, indices, data, failure in stored["exports"]
                ],
                {
                    int(seed): {name: Outcome(*outcome) for name, outcome in outcomes.items()}
                    for seed, outcomes in stored["outcomes"].items()
                },
                stored["schema"],
                stored["toolchain"],
                stored["compiler"],
                self._profile,
            )
        except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError, AttributeError):
            problem = "the batch is damaged; delete it, and its seeds will run again"
            raise CompileError(Diagnostic(problem, Position(str(path)))) from None

    def write(self, seeds: range, batch: Batch) -> None:
        exports = [
            (one.opt_level, one.indices, base64.b64encode(one.data).decode(), one.failure)
            for one in batch.exports
        ]
        fields = {"format": FORMAT, **vars(batch), "exports": exports, "profile": batch.profile.name}
        text = json.dumps(fields, separators=(",", ":"))
        path = self._path(seeds)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, gzip.compress(text.encode(), 6, mtime=0))

    def _path(self, seeds: range) -> Path:
        return self._folder / "batches" / f"{self._prefix}-{seeds[0]}-{seeds[-1]}.json.gz"
