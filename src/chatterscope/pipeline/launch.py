"""Every rule's command: `python -m chatterscope.pipeline.launch SCRIPT LOG < JOB`.

During a local run it hands the job to the `preloader`. Elsewhere, as on a cluster or pasted into
a terminal, it runs the job itself.
"""

import os
import socket
import sys

PRELOADER = "CHATTERSCOPE_PRELOADER"  # the variable that holds its socket's path


def _handed_over(address: str) -> int:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        request = "\0".join([*sys.argv[1:], os.environ.get("TMPDIR", "")])
        socket.send_fds(connection, [os.fsencode(request)], [0, 1, 2])
        if status := connection.recv(1):
            return status[0]
    sys.exit(f"Error: the job of {sys.argv[2]} was killed, most likely for want of memory.")


if __name__ == "__main__":
    if PRELOADER in os.environ:
        os._exit(_handed_over(os.environ[PRELOADER]))
    from chatterscope.pipeline.execute import execute

    os._exit(execute(*sys.argv[1:]))  # unloading the scientific libraries takes longer than a job
