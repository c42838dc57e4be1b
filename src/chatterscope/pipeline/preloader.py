"""Import each library once for a whole local run, and fork a process for each job.

On a small study, importing takes longer than all the work.
"""

import atexit
import gc
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from chatterscope.pipeline.launch import PRELOADER
from chatterscope.startup import JOB_ENVIRONMENT


def start() -> None:
    """Jobs that this process starts will use it. It ends with this process."""
    if sys.platform != "linux":  # elsewhere, system libraries do not survive a fork
        return
    folder = tempfile.mkdtemp()  # which only this user can enter
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address := f"{folder}/jobs")
        except OSError:  # too long a path, or a disk that takes no sockets
            shutil.rmtree(folder)
            return
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno())],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | JOB_ENVIRONMENT,
        )
    os.environ[PRELOADER] = address
    atexit.register(server.communicate)


def _serve(listener: socket.socket) -> None:
    from chatterscope.pipeline.execute import execute, load
    from chatterscope.settings import Settings

    Settings.model_rebuild()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            request, streams, _, _ = socket.recv_fds(connection, 1 << 16, 3)
            script, log, temporary = os.fsdecode(request).split("\0")
            with suppress(Exception):  # the job meets the same fault, and reports it
                load(script)
            gc.freeze()  # or each job's collector would copy all these pages
            if not os.fork():
                gc.enable()
                for number, stream in enumerate(streams):
                    os.dup2(stream, number)
                tempfile.tempdir = temporary or None
                threading.Thread(target=_end_with, args=[connection], daemon=True).start()
                try:
                    connection.send(bytes([execute(script, log)]))
                finally:
                    os._exit(0)
            for stream in streams:
                os.close(stream)
        _reap(os.WNOHANG)


def _end_with(connection: socket.socket) -> None:
    """Snakemake cancels a job by killing its command."""
    connection.recv(1)
    os._exit(1)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


if __name__ == "__main__":
    gc.disable()
    listening = socket.socket(fileno=int(sys.argv[1]))
    with suppress(KeyboardInterrupt):
        _serve(listening)
    shutil.rmtree(Path(listening.getsockname()).parent)
    _reap(0)
    os._exit(0)
