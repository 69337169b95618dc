"""Runs a file of Python, part by part between `# -----` lines, and prints what each part raises.

The parts share their names, so the first may set up the others.
"""

import sys
from pathlib import Path

path = Path(sys.argv[1])
names = {"__name__": "__main__"}
lines_before = 0
for part in path.read_text().split("# -----"):
    code = compile("\n" * lines_before + part, path, "exec")
    lines_before += part.count("\n")
    try:
        exec(code, names)
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
    else:
        print("no error")
