"""CuPy's own kernels and a raw one, on arrays from its pool. With an argument, a logarithm makes a NaN."""
import sys

import cupy
import numpy as np

y, x = np.mgrid[:90, :140]
picture = cupy.asarray((3 + np.sin(0.09 * x + 0.05 * y) + np.cos(0.11 * y)).astype(np.float32))
squares = picture * picture
np.save("squares.npy", squares.get())

shift = cupy.RawKernel(r"""
extern "C" __global__ void shift(const float* source, float* target, int rows, int columns) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows)
        target[y * columns + x] = source[y * columns + x] - (x == 100 && y == 40 ? 99 : 0.5f);
}""", "shift")
shifted = cupy.empty_like(squares)
shift((9, 12), (16, 8), (squares, shifted, np.int32(90), np.int32(140)))
np.save("shifted.npy", shifted.get())

del squares
table = cupy.arange(12, dtype=np.float64)[:, None] + cupy.arange(20, dtype=np.float64)[None, :]
np.save("table.npy", table.get())
if len(sys.argv) > 1:
    print(cupy.log(shifted).sum())
