"""Snakemake's own command, started and ended sooner. A daily run is little else."""

import gc
import sys
import threading

if __name__ == "__main__":
    gc.disable()  # importing makes many objects, and no garbage
    from snakemake.cli import main

    from chatterscope.config import read_config
    from chatterscope.errors import exit_on_user_error

    gc.freeze()
    gc.enable()
    with exit_on_user_error():  # Snakemake would report a broken file with a traceback
        read_config(sys.argv[sys.argv.index("--configfile") + 1])
    try:
        main(sys.argv[1:])
    finally:  # its scheduler leaves one running, which would hold the exit for a second
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
