"""A dask scheduler and worker processes on loopback, with no dashboard, for benchmarks and tests."""

import os
import subprocess
import sys
import time

from distributed import Client, LocalCluster

# dask serves HTTP even with the dashboard off.
LOOPBACK_HTTP = "127.0.0.1:0"


class LoopbackCluster:
    def __init__(self):
        self._scheduler = LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": LOOPBACK_HTTP},
        )
        self.address = self._scheduler.scheduler_address
        self.client = Client(self.address, set_as_default=False)
        self.workers = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self.client.close()
        self.stop_scheduler()

    def add_workers(self, count, **environment):
        """Start one-thread workers, and wait until they have joined."""
        command = [sys.executable, "-m", "distributed.cli.dask_worker", self.address, "--host=127.0.0.1"]
        command += ["--no-dashboard", f"--dashboard-address={LOOPBACK_HTTP}"]
        command += ["--nthreads=1", "--no-nanny", "--memory-limit=0"]
        settings = dict.fromkeys(["LPGRAPH_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
        settings |= {"DASK_LOGGING__DISTRIBUTED": "error", **environment}
        self.workers += [subprocess.Popen(command, env=os.environ | settings) for _ in range(count)]
        self._settle()

    def kill_worker(self):
        """The oldest, with no warning."""
        worker = self.workers.pop(0)
        worker.kill()
        worker.wait()

    def stop_scheduler(self):
        self._scheduler.close()

    def _settle(self):
        deadline = time.monotonic() + 120
        while set(self.client.run(os.getpid, on_error="ignore").values()) != {w.pid for w in self.workers}:
            if time.monotonic() > deadline:
                raise TimeoutError("the dask workers did not start")
            time.sleep(0.1)
