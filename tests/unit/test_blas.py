import subprocess
import sys

# In its own process, where no other test has claimed the libraries. Both threads stay alive, as in a pool.
OVERLAP = """
from concurrent.futures import ThreadPoolExecutor

import scipy.linalg
from threadpoolctl import threadpool_info, threadpool_limits

from lpgraph.core.blas import one_blas_thread

def show():
    print(*{library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"})

with ThreadPoolExecutor(1) as setter:
    setter.submit(threadpool_limits, 3).result()
first, second = one_blas_thread(), one_blas_thread()
one, other = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
one.submit(first.__enter__).result()
other.submit(second.__enter__).result()
one.submit(first.__exit__, None, None, None).result()
show()
other.submit(second.__exit__, None, None, None).result()
show()
with threadpool_limits(2):
    show()
"""


def test_the_last_user_gives_the_threads_back_though_another_thread_took_them():
    during, after, users_own = subprocess.check_output([sys.executable, "-c", OVERLAP], text=True).split()
    assert (during, after, users_own) == ("1", "3", "2")
