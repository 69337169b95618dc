"""What one kernel remembers of its launches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...signature import KernelSignature
from ..arguments.arrays import is_tensor
from ..arguments.marshaller import Marshaller
from ..arguments.packet import Region
from ..arguments.type_table import TypeTable
from .guards import guard_for
from .leaves import Leaf, leaves_of
from .recall import OTHER_FORM, Recall, generate

if TYPE_CHECKING:
    from ..device import Repeat

MOST_KEYS = 4096
_MOST_FORMS = 16
_MOST_DISTANCES = 256


class Lesson(NamedTuple):
    """A key that has come before, and so is worth remembering. It is false, since nothing was launched."""

    form: _Form
    key: object

    def __bool__(self) -> bool:
        return False


class _Form:
    """The launches whose arguments have the same leaves."""

    def __init__(self) -> None:
        self.recall: Recall | None = None
        self.known: dict[object, tuple[Any, ...]] = {}
        self.recent: dict[object, tuple[Any, ...]] = {}
        """The latest entry for each key, less the part about PyTorch's tensors."""
        self._seen: set[int] = set()
        """Hashes, since keeping the keys would give the collector work."""

    def sight(self, key: object) -> Lesson | None:
        """Remembering costs more than a launch, so a program that never repeats a shape should not pay for it."""
        if (mark := hash(key)) in self._seen:
            return Lesson(self, key)
        if len(self._seen) >= MOST_KEYS:
            self._seen.clear()
        self._seen.add(mark)
        return None


def _know_nothing(shape: bytes, stream: int | None, arguments: Sequence[Any], is_tracked: bool) -> Any:
    return OTHER_FORM


class Memo:
    def __init__(self, types: TypeTable, signature: KernelSignature, marshaller: Marshaller) -> None:
        self._types = types
        self._marshaller = marshaller
        pairs = zip(signature.parameters, marshaller.spans, strict=True)
        self._parameters = [(parameter.type, span.start) for parameter, span in pairs]
        self._forms: dict[tuple[Leaf, ...], _Form] = {}
        self.recall = _know_nothing
        """For the latest form. Gives what `Repeat.launch` does, or None, a `Lesson` or `OTHER_FORM`."""

    def recall_any(self, shape: bytes, stream: int | None, arguments: Sequence[Any], is_tracked: bool) -> Any:
        """The same, for the other forms."""
        for form in list(self._forms.values()):
            if (
                form.recall
                and (result := form.recall.function(shape, stream, arguments, is_tracked)) is not OTHER_FORM
            ):
                self.recall = form.recall.function
                return result
        return OTHER_FORM

    def add_form(self, arguments: Sequence[Any], data: bytes, regions: Sequence[Region]) -> None:
        """Of a launch that was accepted."""
        leaves = leaves_of(self._types, self._parameters, arguments)
        if leaves not in self._forms and len(self._forms) < _MOST_FORMS:
            form = _Form()
            names = {"known": form.known, "recent": form.recent, "sight": form.sight}
            form.recall = generate(self._types, self._marshaller, leaves, regions, len(data), names)
            self._forms[leaves] = form

    def learn(self, lesson: Lesson, repeat: Repeat, data: bytes, regions: Sequence[Region]) -> None:
        """From the accepted launch that had the lesson's key."""
        form, key = lesson
        if not form.recall or not all(map(_is_told_by_key, regions)):
            return
        if not (remembered := form.known.get(key)):
            tensors = [regions[n].owner for n in form.recall.tensors]
            parts: list[Any] = [
                guard_for(tensors) if tensors else None,
                repeat,
                repeat.ordinal,
                *(data[gap] for gap in form.recall.gaps),
            ]
            for one, other in ((regions[i], regions[j]) for i, j in form.recall.pairs):
                distance = _address_of(other) - _address_of(one)
                parts += [distance + one.start - other.end, distance + one.end - other.start, set[int]()]
            if len(form.known) >= MOST_KEYS:
                form.known.clear()
                form.recent.clear()
            remembered = form.known[key] = tuple(parts)
        for n, (i, j) in enumerate(form.recall.pairs):
            accepted: set[int] = remembered[3 + len(form.recall.gaps) + 3 * n + 2]
            if len(accepted) < _MOST_DISTANCES:
                accepted.add(_address_of(regions[j]) - _address_of(regions[i]))


def _address_of(region: Region) -> int:
    return region.start + (region.footprint.origin if region.footprint else 0)


def _is_told_by_key(region: Region) -> bool:
    """An empty array's address is not passed, and a complex tensor may be lazily conjugated."""
    owner: Any = region.owner
    return region.start < region.end and not (is_tensor(owner) and owner.is_complex())
