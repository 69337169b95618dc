"""Functions that choose their body by the class of their first argument.

`functools.singledispatch` does the same, but its first look at each class costs a compile several milliseconds in all.
"""

from __future__ import annotations

from collections.abc import Callable
from inspect import get_annotations
from typing import Any, Generic, TypeVar, get_args

_Answer = TypeVar("_Answer")


class Question(Generic[_Answer]):
    """Decorates the answer for a class that has registered none."""

    def __init__(self, default: Callable[..., _Answer]) -> None:
        self.__doc__ = default.__doc__
        self._answers: dict[type, Callable[..., _Answer]] = {object: default}
        self._unread: list[tuple[Callable[..., _Answer], tuple[type, ...]]] = []
        self._chosen: dict[type, Callable[..., _Answer]] = {}

    def register(self, answer: Callable[..., _Answer], *kinds: type) -> Callable[..., _Answer]:
        """For these classes and their subclasses. By default, for those that its first parameter is annotated with."""
        self._unread.append((answer, kinds))
        self._chosen.clear()
        return answer

    def __call__(self, subject: object, *arguments: Any) -> _Answer:
        kind = type(subject)
        return (self._chosen.get(kind) or self._choose(kind))(subject, *arguments)

    def _choose(self, kind: type) -> Callable[..., _Answer]:
        for answer, kinds in self._unread:
            if not kinds:
                annotation = next(iter(get_annotations(answer, eval_str=True).values()))
                kinds = get_args(annotation) or (annotation,)
            self._answers.update(dict.fromkeys(kinds, answer))
        self._unread = []
        self._chosen[kind] = next(self._answers[base] for base in kind.__mro__ if base in self._answers)
        return self._chosen[kind]
