"""The same for CuPy, which has no mipmapped arrays: the layered one has a single level."""
import os
import sys
from pathlib import Path

import cupy
import numpy as np
from cupy.cuda import runtime, texture

channels = texture.ChannelFormatDescriptor(32, 0, 0, 0, runtime.cudaChannelFormatKindFloat)
try:
    texture.CUDAarray(channels, 8, 9, 6, flags=4)
except runtime.CUDARuntimeError as error:
    print(error.status, flush=True)
cube = texture.CUDAarray(channels, 8, 8, 6, flags=6)
faces = np.arange(384, dtype=np.float32).reshape(6, 8, 8)
cube.copy_from(faces)

layers = texture.CUDAarray(channels, 8, 4, 3, flags=1)
level = np.arange(96, dtype=np.float32).reshape(3, 4, 8)
layers.copy_from(level)
layers.copy_to(level)
level.tofile("level0.f32")

rows = cupy.asarray(np.arange(64, dtype=np.float32).reshape(8, 8))
pitched = texture.ResourceDescriptor(runtime.cudaResourceTypePitch2D, arr=rows, chDesc=channels, width=8, height=8, pitchInBytes=32)
rows_texture = texture.TextureObject(pitched, texture.TextureDescriptor())
resource = texture.ResourceDescriptor(runtime.cudaResourceTypeArray, cuArr=cube)
cube_texture = texture.TextureObject(resource, texture.TextureDescriptor(filterMode=runtime.cudaFilterModeLinear, normalizedCoords=1))
surface = texture.SurfaceObject(resource)

module = cupy.RawModule(code=(Path(__file__).parent / "kernels.cu").read_text(), name_expressions=["darken", "spoil", "resample"])
for name, *arguments in [("darken", surface), ("resample", cube_texture, rows, np.uint64(32)), ("spoil", surface, np.float32(0)), ("darken", surface)]:
    module.get_function(name)((1,), (8, 8), tuple(arguments))
cube.copy_to(faces)
faces.tofile("cube.f32")
rows.get().tofile("pitched.f32")
if len(sys.argv) > 1:
    os.abort()
sys.exit(7)
