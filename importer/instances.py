"""Instantiates generic kernels, by showing rustc a function that names each instance."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import CompileError, Diagnostic, Position
from ..outline import instance_name
from .scanner.items import Item, SourceFile, SourceTree
from .scanner.tokens import UnbalancedError, tokenize
from .schema import GenericArgument, Program

_REQUEST = re.compile(r"\s*(?:crate::)?((?:\w+::)*)(\w+)\s*::\s*<(.+)>\s*")


@dataclass(frozen=True)
class Instance:
    text: str
    mark: str
    """The name of the function that asks for it."""
    kernel: Position
    file: SourceFile

    def error(self, problem: str, notes: tuple[Diagnostic, ...] = ()) -> Diagnostic:
        return Diagnostic(f"cannot instantiate `{self.text}`: {problem}", self.kernel, notes)

    def holds(self, position: Position | None) -> bool:
        """Whether `position` lies in the text that was added."""
        if position is None or position.file.removeprefix("./") != str(self.file.path):
            return False
        line = "".join(self.file.edited().split("\n")[position.line - 1 : position.line])
        added = re.search(rf"fn {self.mark}\(.*?/\*end\*/", line)
        return added is not None and added.start() < position.column <= added.end()


def _is_only_generic_arguments(text: str) -> bool:
    try:
        tokens = [token.text for token in tokenize(text)]
    except UnbalancedError:
        return False
    depth = 0
    for token in tokens:
        depth += (token == "<") - (token == ">")
        if depth < 0 or token in (";", '"'):
            return False
    return depth == 0 and "//" not in text and "/*" not in text


def _members(module: Item) -> list[Item]:
    return [it for item in module.children for it in (_members(item) if item.kind == "!" else [item])]


def _add(tree: SourceTree, text: str, mark: str) -> Instance | None:
    request = _REQUEST.fullmatch(text)
    if not request or not _is_only_generic_arguments(request[3]):
        problem = f"expected an instance such as `module::kernel::<f32, 256>`, got {text!r}"
        raise CompileError(Diagnostic(problem, Position(str(tree.root.file.path))))
    # Ask from inside the kernel's module, where it is visible even if it is private.
    module, path = tree.root, [*request[1].split("::")[:-1], request[2]]
    while inner := [
        it for it in _members(module) if it.body_end and it.kind == "mod" and [it.name] == path[:-1][:1]
    ]:
        module, path = inner[0], path[1:]
    if module.body_end is None:
        return None
    file, offset = module.body_end
    kernels = (item for item in _members(module) if item.kind == "fn" and [item.name] == path)
    kernel = next((item.file.position(item.tokens[0].start) for item in kernels), None)
    value = f"{'::'.join(['self', *path] if kernel else path)}::<{request[3]}>"
    asking = (
        f"#[allow(unused)] #[xmir::instantiate] fn {mark}() -> impl Sized {{ use crate::*; {value} }} /*end*/"
    )
    # A file may end in a line comment.
    file.insert(offset, "\n" * (offset == len(file.text)) + asking)
    return Instance(text.strip(), mark, kernel or Position(str(tree.root.file.path)), file)


def add_instances(tree: SourceTree, texts: Sequence[str]) -> list[Instance]:
    added = (_add(tree, text, f"__xmir_instance_{index}") for index, text in enumerate(texts))
    return [instance for instance in added if instance]


def words_in(instances: Sequence[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(instances)))


def blame_instances(error: CompileError, instances: Sequence[Instance]) -> CompileError:
    """Moves errors from the added text, which the user cannot see, to the kernels."""

    def is_visible(diagnostic: Diagnostic) -> bool:
        return not any(instance.holds(diagnostic.position) for instance in instances)

    def moved(diagnostic: Diagnostic) -> Diagnostic:
        notes = tuple(filter(is_visible, diagnostic.notes))
        instance = next((it for it in instances if it.holds(diagnostic.position)), None)
        return instance.error(diagnostic.message, notes) if instance else replace(diagnostic, notes=notes)

    return type(error)(*dict.fromkeys(map(moved, error.diagnostics)))


def adopt_instances(program: Program, instances: Sequence[Instance]) -> None:
    """Makes roots of the instances, under the names that they were asked for by."""
    requested = dict(program["requested"])
    for instance in instances:
        root = requested.get(instance.mark)
        if root is None:
            raise CompileError(instance.error("it is not a `#[kernel]`"))
        if all(other["function"] != root["function"] for other in program["roots"]):
            _require_unwrapped(program, instance, program["functions"][root["function"]]["arguments"])
            root["name"] = instance_name(instance.text)
            program["roots"].append(root)


def _require_unwrapped(program: Program, instance: Instance, arguments: Sequence[GenericArgument]) -> None:
    """A number that is too large for its type is only a lint, which a crate may have turned off."""
    written, depth = [""], 0
    for token in tokenize(instance.text.partition("<")[2].removesuffix(">")):
        depth += (token.text == "<") - (token.text == ">")
        if token.text == "," and not depth:
            written.append("")
        else:
            written[-1] += token.text
    for text, argument in zip(written, arguments, strict=False):
        if argument[0] == "const" and text.removeprefix("-").isdecimal() and argument[2] != int(text):
            type_name = program["types"][argument[1]]["name"]
            raise CompileError(instance.error(f"{text} is out of range for `{type_name}`"))


def _generic_kernels(module: Item, path: list[str]) -> Iterator[list[str]]:
    for item in _members(module):
        texts = [token.text for token in item.tokens]
        if item.kind == "mod":
            yield from _generic_kernels(item, [*path, item.name])
        elif item.kind == "fn" and item.has_attribute("kernel") and texts[texts.index("fn") + 2] == "<":
            yield [*path, item.name]


def instances_in_host_code(root: SourceTree, libraries: Mapping[str, SourceTree]) -> tuple[str, ...]:
    """Those that the root spells out in full, as in `module.scale::<f32>(..)`."""
    kernels = list(_generic_kernels(root.root, []))
    kernels += (path for name, tree in libraries.items() for path in _generic_kernels(tree.root, [name]))
    if not kernels:
        return ()
    found: list[str] = []
    for file in root.files.values():
        code = re.sub(r"//.*", "", file.text)
        for path in kernels:
            launch = rf"(?:\.|\bkernel:)\s*(?:\w+::)*{path[-1]}(?:_async)?\s*::\s*<([^;]*?)>\s*[(,]"
            launches: list[str] = re.findall(launch, code)
            found += (f"{'::'.join(path)}::<{' '.join(it.split())}>" for it in launches if _is_complete(it))
    return tuple(dict.fromkeys(found))


def _is_complete(arguments: str) -> bool:
    return _is_only_generic_arguments(arguments) and not re.search(r"\b_\b|\$", arguments)
