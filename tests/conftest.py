"""What every test may assume: one BLAS thread, and a cache that is not the user's."""

import os

import pytest

# Before NumPy loads, and for every process that a test starts.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEQBAYES_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SEQBAYES_CACHE_MB", raising=False)
        yield
