"""Mesa's software OpenGL, as a reference for ETC, EAC and ASTC."""

import ctypes
import functools
import unittest

import numpy as np

TEXTURE_2D, RGBA = 0x0DE1, 0x1908
TYPES = {np.uint8: 0x1401, np.int16: 0x1402, np.uint16: 0x1403}


@functools.cache
def context():
    """The library with a current context, and the pixel that the context draws to."""
    try:
        gl = ctypes.CDLL("libOSMesa.so.8")
    except OSError:
        raise unittest.SkipTest("OSMesa is not installed") from None
    gl.OSMesaCreateContext.restype = ctypes.c_void_p
    pixel = ctypes.create_string_buffer(4)
    assert gl.OSMesaMakeCurrent(ctypes.c_void_p(gl.OSMesaCreateContext(RGBA, None)), pixel, TYPES[np.uint8], 1, 1)
    return gl, pixel


def decode(internal_format, width, height, blocks, dtype=np.uint8):
    """[row][column][RGBA] of one compressed image."""
    gl, _ = context()
    texels = np.zeros((height, width, 4), dtype)
    gl.glCompressedTexImage2D(TEXTURE_2D, 0, internal_format, width, height, 0, len(blocks), blocks)
    gl.glGetTexImage(TEXTURE_2D, 0, RGBA, TYPES[dtype], ctypes.c_void_p(texels.ctypes.data))
    assert gl.glGetError() == 0
    return texels
