"""`stopwatch.py OUTPUT COMMAND...` runs a command into a file and prints its seconds and its peak bytes of memory.

It is a small process of its own because Linux counts a parent's memory in the peak of a child that it starts.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as output:
        start = time.perf_counter()
        status = subprocess.call(sys.argv[2:], stdout=output)
        print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
    sys.exit(status)
