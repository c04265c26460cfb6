"""A program that plays its first legal move, until it goes wrong in the way that argv names.

It notes its process id, and its child's, in a folder. The child shares its output.
It logs its input there too.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

way, folder = sys.argv[1], Path(sys.argv[2])
child = subprocess.Popen([sys.executable, "-ISc", "import time; time.sleep(600)"])
for pid in os.getpid(), child.pid:
    (folder / f"{pid}.pid").touch()
for line in sys.stdin:
    with (folder / f"{os.getpid()}.lines").open("a") as log:
        log.write(line)
    view = json.loads(line)
    answer = view["legal"][0]
    match way if view["number"] == 2 else "well":
        case "hangs":
            (folder / "hanging").touch()
            time.sleep(600)
        case "dies":
            sys.exit(7)
        case "floods":
            while True:
                sys.stdout.write("x" * 10_000)
        case "chatters":
            answer += "\nthinking"
        case "babbles":
            answer = "\x1b[2J hello"
        case "cheats":
            answer = next(card for card in ("2C", "2D", "2H", "2S") if card not in view["hand"])
        case "quotes":
            answer = json.dumps(answer.lower()) + "\r"
    os.write(1, f"{answer}\n".encode())
