"""Signals for a sandbox's own children, where Landlock cannot tell those from other processes.

There the sandbox may signal only itself, so it asks the warm parent, which can tell.
"""

import os
import signal
import struct
from contextlib import suppress

_REQUEST = struct.Struct("ii")  # A process and a signal.


class Relay:
    """One sandbox's pipe to the parent. Make it before the fork."""

    def __init__(self) -> None:
        self.requests, self._asking = os.pipe()
        os.set_blocking(self.requests, False)

    def take_over_kill(self) -> None:
        """In the sandbox. `Popen`, `multiprocessing` and psutil all end up in `os.kill`."""
        directly = os.kill

        def kill(pid: int, number: int, /) -> None:
            try:
                directly(pid, number)
            except PermissionError:
                if pid <= 0 or os.getpgid(pid) != os.getpgrp():
                    raise
                os.write(self._asking, _REQUEST.pack(pid, number))

        os.kill = kill

    def pass_on(self, group: int) -> None:
        """In the parent, which believes nothing that the sandbox says of a process."""
        with suppress(OSError, ValueError, struct.error):
            pid, number = _REQUEST.unpack(os.read(self.requests, _REQUEST.size))
            if pid > 0 and os.getpgid(pid) == group:
                os.kill(pid, signal.Signals(number))

    def close(self) -> None:
        os.close(self.requests)
        os.close(self._asking)
