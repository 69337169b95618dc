"""A profile is one kind of program, with all that is particular to it."""

from __future__ import annotations

from typing import Any, TypeAlias

from .base import Profile
from .loops import Loops
from .scalars import Scalars
from .threads import Threads

AnyProfile: TypeAlias = Profile[Any]

SCALARS = Scalars()
PROFILES: dict[str, AnyProfile] = {profile.name: profile for profile in (SCALARS, Loops(), Threads())}
