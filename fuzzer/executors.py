"""Where batches run. Each task does its work in other processes, so threads are enough to fill the cores."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Generator
from concurrent.futures import Executor, ThreadPoolExecutor

from ..errors import DeviceError


@contextlib.contextmanager
def local_threads(count: int) -> Generator[tuple[Executor, int]]:
    executor = ThreadPoolExecutor(count)
    try:
        yield executor, count
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


@contextlib.contextmanager
def dask_cluster(address: str) -> Generator[tuple[Executor, int]]:
    """Dask runs a lost worker's tasks again on the others."""
    try:
        distributed = importlib.import_module("distributed")
    except ImportError:
        raise DeviceError("--scheduler needs Dask; run `pip install distributed`") from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DeviceError(f"cannot reach the scheduler {address}: {error}") from None
    with client:
        client.wait_for_workers(1)
        yield client.get_executor(pure=False), sum(client.nthreads().values())
