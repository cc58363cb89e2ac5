"""Most tests run once for each kind of array that this machine and this build of the library can take."""

import importlib
from dataclasses import dataclass

import numpy as np
import pytest

import wavefold


def pytest_configure(config):
    config.addinivalue_line("markers", "full: too slow for the gate, mostly because it compiles kernels")


def import_or_skip(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        pytest.skip(f"{name} is not installed")


def require_platform(on_gpu):
    try:
        platform = wavefold.info().platform
    except wavefold.Error as error:
        if error.status != "WF_ERROR_NO_DEVICE":
            raise
        pytest.skip(str(error))
    if on_gpu == platform.endswith("cpu"):
        pytest.skip(f"the library is built for the {platform} platform")


@dataclass
class Arrays:
    """Moves NumPy arrays to one library and device, and back."""

    name: str
    module: object

    def put(self, values):
        values = np.array(values)
        if self.name == "numpy":
            return values
        if self.name == "cupy":
            return self.module.asarray(values)
        return self.module.from_numpy(values).to("cuda" if self.name == "torch_gpu" else "cpu")

    def get(self, array):
        if self.name == "numpy":
            assert isinstance(array, np.ndarray | np.generic)
            return np.asarray(array)
        if self.name == "cupy":
            return array.get()
        assert array.is_cuda == (self.name == "torch_gpu")
        return array.cpu().numpy()

    def check(self, array, expected):
        found, expected = self.get(array), np.asarray(expected)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        np.testing.assert_array_equal(found, expected)


def arrays_of(name):
    require_platform(on_gpu=name in ("cupy", "torch_gpu"))
    module = import_or_skip(name.split("_")[0])
    if name == "torch_gpu" and not module.cuda.is_available():
        pytest.skip("this PyTorch has no GPU")
    return Arrays(name, module)


@pytest.fixture(params=["numpy", "torch_cpu", "cupy", "torch_gpu"])
def arrays(request):
    return arrays_of(request.param)


@pytest.fixture(params=["torch_cpu", "torch_gpu"])
def tensors(request):
    return arrays_of(request.param)


@pytest.fixture
def short_way():
    if not wavefold._repeats.IS_COMPILED:
        pytest.skip("_short_way.pyx is not compiled; docs/python.md says how")


@pytest.fixture
def host():
    return arrays_of("numpy")


@pytest.fixture
def cupy():
    return arrays_of("cupy").module


@pytest.fixture
def torch():
    return arrays_of("torch_gpu").module
