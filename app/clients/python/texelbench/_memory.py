"""Memory that can be shared with Texelbench through a file descriptor, on the host and on a GPU."""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import mmap
import os
from ctypes import byref, c_int, c_long, c_size_t, c_uint64, c_void_p
from typing import Optional

from . import _driver
from ._driver import Gpu

# Through the C library, since some builds of Python lack memfd_create, and its mmap keeps a descriptor open.
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = c_long
_libc.mmap.argtypes = (c_void_p, c_size_t, c_int, c_int, c_int, c_long)
_libc.madvise.argtypes = (c_void_p, c_size_t, c_int)
_libc.munmap.argtypes = (c_void_p, c_size_t)

_MFD_CLOEXEC_AND_SEALING = 3
_MADV_REMOVE = 9
_F_ADD_SEALS = 1033
_F_SEAL_SHRINK = 2
_PORTABLE_AND_MAPPED = 3
_POSIX_DESCRIPTOR = 1


def _checked(result: int) -> int:
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class HostMemory:
    """The maker closes `descriptor`. Raises OSError."""

    gpu: Optional[Gpu] = None

    def __init__(self, size: int) -> None:
        self.size = size
        self._pinned_by: Optional[Gpu] = None
        self.descriptor = _checked(_libc.memfd_create(b"texelbench", _MFD_CLOEXEC_AND_SEALING))
        try:
            os.ftruncate(self.descriptor, size)
            fcntl.fcntl(self.descriptor, _F_ADD_SEALS, _F_SEAL_SHRINK)
            access = mmap.PROT_READ | mmap.PROT_WRITE
            self.address = _checked(_libc.mmap(None, size, access, mmap.MAP_SHARED, self.descriptor, 0))
        except OSError:
            os.close(self.descriptor)
            raise

    def pinned(self, gpu: Gpu, size: int) -> Optional[int]:
        """The address at which the current GPU reaches the first `size` bytes, or None where the driver refuses."""
        address = c_uint64()
        # Asked each time, because a reset of the device unpins it.
        if _driver.attempt("cuMemHostGetDevicePointer_v2", byref(address), self.address, 0) != 0:
            with _driver.beside_captures():
                if _driver.attempt("cuMemHostRegister_v2", self.address, size, _PORTABLE_AND_MAPPED) != 0:
                    return None
            self._pinned_by = gpu
            _driver.attempt("cuMemHostGetDevicePointer_v2", byref(address), self.address, 0)
        return address.value or None

    def free_beyond(self, size: int) -> None:
        """Pinned memory before that stays for good, because unpinning it would wait for the GPU."""
        if self._pinned_by is None:
            return self.free()
        _libc.madvise(self.address + size, self.size - size, _MADV_REMOVE)
        _libc.munmap(self.address + size, self.size - size)

    def free(self) -> None:
        """No copy may be under way."""
        if self._pinned_by is not None:
            with self._pinned_by, _driver.beside_captures():
                _driver.attempt("cuMemHostUnregister", self.address)
        _libc.munmap(self.address, self.size)


class GpuMemory:
    """The GPU must be current, and the maker closes `descriptor`. Raises DriverError."""

    def __init__(self, gpu: Gpu, least: int) -> None:
        self.gpu: Optional[Gpu] = gpu
        # CUmemAllocationProp and CUmemAccessDesc: pinned, exportable, on this device; readable and writable there.
        properties = (c_int * 8)(1, _POSIX_DESCRIPTOR, 1, gpu.ordinal)
        access = (c_int * 3)(1, gpu.ordinal, 3)
        with _driver.beside_captures(), contextlib.ExitStack() as always, contextlib.ExitStack() as on_failure:
            granularity = _driver.ask("cuMemGetAllocationGranularity", properties, 0)
            self.size = -(-least // granularity) * granularity
            handle = _driver.ask("cuMemCreate", self.size, properties, 0)
            always.callback(_driver.attempt, "cuMemRelease", handle)
            self.address = _driver.ask("cuMemAddressReserve", self.size, 0, 0, 0)
            on_failure.callback(self.free)
            _driver.call("cuMemMap", self.address, self.size, 0, handle, 0)
            _driver.call("cuMemSetAccess", self.address, self.size, access, 1)
            self.descriptor = _driver.ask("cuMemExportToShareableHandle", handle, _POSIX_DESCRIPTOR, 0)
            on_failure.pop_all()

    def free(self) -> None:
        """No copy may be under way."""
        with _driver.beside_captures():
            _driver.attempt("cuMemUnmap", self.address, self.size)
            _driver.attempt("cuMemAddressFree", self.address, self.size)


def free_on_gpu() -> int:
    """Of the current GPU, in bytes."""
    with _driver.beside_captures():
        return _driver.ask("cuMemGetInfo_v2", byref(c_size_t()))


def host_capacity() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
