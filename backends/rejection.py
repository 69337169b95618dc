"""How a tool's complaint travels back to the code that knows where it belongs."""

from __future__ import annotations

from ..errors import CompileError, ToolCrashed


class Rejected(CompileError):
    """`tool` refused its input. `line` counts from 1 in that input, and is 0 if the tool did not say."""

    def __init__(self, tool: str, complaint: str, line: int = 0) -> None:
        super().__init__(f"{tool}: {complaint}")
        self.args = (tool, complaint, line)
        self.complaint = complaint
        self.line = line


class Stopped(Rejected, ToolCrashed):
    """The tool died, and `complaint` is its last words."""
