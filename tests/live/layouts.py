"""Seeded random views, written once for NumPy, CuPy and PyTorch."""
import numpy as np

NUMPY_TYPES = "bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 float16 float32 float64 complex64 complex128".split()


def noise(random, shape, dtype):
    """Every bit pattern, NaNs with payloads among them."""
    if dtype == "bool":
        return random.integers(0, 2, shape).astype(bool)
    return np.frombuffer(random.bytes(int(np.prod(shape)) * np.dtype(dtype).itemsize), dtype).reshape(shape).copy()


def random_shape(random, elements):
    rank = random.integers(1, 6)
    return tuple(int(length) for length in np.maximum(1, elements ** random.dirichlet(np.ones(rank) * 2)))


def random_view(random, x, library, may_reverse=True, may_expand=True):
    steps = [1, 1, 1, 2, 3, 37] + ([-1, -2] if may_reverse else [])
    picks = []
    for length in x.shape:
        step = int(random.choice(steps))
        picks.append(slice(int(random.integers(0, length // 3 + 1)) if step > 0 else None, None, step))
    x = x[tuple(picks)]
    order = [int(axis) for axis in random.permutation(x.ndim)]
    x = x.permute(order) if hasattr(x, "permute") else x.transpose(order)
    return library.broadcast_to(x[None], (2, *x.shape)) if may_expand and random.random() < 0.2 else x
