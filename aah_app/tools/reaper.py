"""A script that ends a worker, and all that it started, once its own standard input closes.

That happens however the app ends. The worker cannot watch for it, since a tool may be holding its interpreter's lock.
"""

import os
import signal
import sys

if __name__ == "__main__":
    sys.stdin.buffer.read()
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", sys.argv[1]], check=False)
    else:
        os.killpg(int(sys.argv[1]), signal.SIGKILL)
