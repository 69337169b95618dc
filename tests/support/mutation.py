"""Seeds cut from the lit files, and small random edits to them."""

import re
from collections import defaultdict
from pathlib import Path

from xdsl.dialects.builtin import ModuleOp

from xmir import CompileError
from xmir.dialects.parsing import parse_module
from xmir.dialects.printing import print_module
from xmir.dialects.scope import Scope
from xmir.dialects.verify import verify_module
from xmir.passes.mir.symbol_dce import references

LIT = Path(__file__).parents[2] / "lit"
MAX_SEED = 2500
TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[%^@#!]?[\w.$]+|->|\s+|.', re.DOTALL)
NUMBERS = ["0", "1", "2", "3", "-1", "255", "256", "1.5", "1.0e999", "0x7FA00000"]
NUMBERS += [str(2**bits + step) for bits in (31, 32, 61, 63, 64, 128) for step in (-1, 0)]
STRINGS = ['""', '"\\00"', '"\\FF"', '"a\\0Ab\\22"', '"é $0 %s"', '"llvm.trap"']
TYPES = ["i1", "i8", "i0", "i256", "ui128", "si7", "f16", "bf16", "f128", "index", "none", "!mir.never"]
TYPES += ["!mir.tuple<>", "!mir.str", "!mir.char", "!mir.array<ui8, 0>", "!mir.array<ui64, 1099511627776>"]
TYPES += ["!mir.slice<f32>", '!mir.dyn<"T">', "!mir.ptr<ui8, shared>", "vector<3xf32>", "!llvm.ptr<3>"]


def seeds():
    """Each small part of a lit file, and each function of a valid part with what it needs, in both forms."""
    found, invalid = [], []
    for path in sorted(LIT.rglob("*.mlir")):
        for part in path.read_text().split("// -----"):
            text = re.sub(r"(?m)^\s*//.*\n", "", part)
            try:
                module = parse_module(text)
                verify_module(module)
            except CompileError:
                invalid.append(text)
                continue
            for piece in _functions(module):
                found += [print_module(piece), print_module(piece, generic=True)]
    # Valid seeds count thrice, since their mutants get further.
    return [text for text in 3 * list(dict.fromkeys(found)) + invalid if len(text) <= MAX_SEED]


def _functions(module):
    symbols = Scope(module).symbols
    for function in module.ops:
        needed = [function]
        for item in needed:
            needed += [
                op for op in dict.fromkeys(map(symbols.get, references(item))) if op and op not in needed
            ]
        if function.regions:
            yield ModuleOp([item.clone() for item in needed])


def kind_of(token):
    if re.fullmatch(r"[su]?i\d+|b?f\d+", token):
        return "type"
    if token[0].isdigit():
        return "number"
    if token[0].isalpha():
        return "op" if "." in token else "word"
    return token[0] if token[0] in '%^@#!"' else "space" if token.isspace() else "punctuation"


class Mutator:
    def __init__(self, random):
        self.random = random
        self.seeds = seeds()
        self.tokens = defaultdict(list)
        for token in sorted({token for seed in self.seeds for token in TOKEN.findall(seed)}):
            self.tokens[kind_of(token)].append(token)
        self.extremes = {"number": NUMBERS, '"': STRINGS, "type": TYPES}

    def mutant(self):
        text = self.random.choice(self.seeds)
        for _ in range(self.random.choice([1, 1, 1, 2, 3])):
            edit = self.random.choices([self._replace, self._edit_tokens, self._edit_lines], [6, 1, 2])[0]
            text = edit(text) or text
        return text

    def _replace(self, text):
        """By a token of the same kind. Replacing it everywhere tends to leave the module valid."""
        tokens = TOKEN.findall(text) or ["x"]
        words = [
            index for index, token in enumerate(tokens) if kind_of(token) not in ("space", "punctuation")
        ]
        index = self.random.choice(words or [0])
        old, kind = tokens[index], kind_of(tokens[index])
        nearby = [token for token in tokens if kind_of(token) == kind]
        pool = self.random.choice([nearby, self.tokens[kind], self.extremes.get(kind, nearby)])
        tokens[index] = new = self.random.choice(pool)
        everywhere = self.random.random() < 0.5
        return "".join(new if everywhere and token == old else token for token in tokens)

    def _edit_tokens(self, text):
        stranger = self.random.choice(
            [*self.tokens["punctuation"], *self.tokens["word"][:20], "\0", "é", '"']
        )
        return "".join(self._shuffle(TOKEN.findall(text), stranger))

    def _edit_lines(self, text):
        stranger = self.random.choice(self.random.choice(self.seeds).split("\n"))
        return "\n".join(self._shuffle(text.split("\n"), stranger))

    def _shuffle(self, items, stranger):
        at, other = (self.random.randrange(len(items) or 1) for _ in range(2))
        before, chosen, after = items[:at], items[at : at + 1], items[at + 1 :]
        moved = before + after
        moved[other:other] = chosen
        deleted, doubled = before + after, before + chosen * 2 + after
        return self.random.choice(
            [deleted, deleted, doubled, moved, [*before, stranger, *chosen, *after], before]
        )
