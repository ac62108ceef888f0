"""A process apart, for work that takes gigabytes or loads torch (which crashes beside FAISS)."""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor


def isolated_process() -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, context, initializer=_die_with_parent)


def _die_with_parent() -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
