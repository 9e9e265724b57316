"""Prints the median milliseconds of one of PyTorch's jobs, for tst_benchmarks to compare with."""

import math
import statistics
import sys
import time

import torch
from torch.nn import functional


def conversion():
    texels = torch.randint(0, 256, (6, 4096, 4096, 4), dtype=torch.uint8, device="cuda")
    return lambda: texels.half().div_(255)


def mips():
    texels = torch.rand(6, 4, 4096, 4096, dtype=torch.float16, device="cuda")

    def chain():
        level = texels
        while level.shape[-1] > 1:
            level = functional.avg_pool2d(level, 2)

    return chain


def panorama():
    source = torch.rand(1, 4, 4096, 8192, device="cuda")

    def project():
        steps = (torch.arange(2048, device="cuda") + 0.5) / 1024 - 1
        v, u = torch.meshgrid(steps, steps, indexing="ij")
        one = torch.ones_like(u)
        x = torch.cat([one, -one, u, u, u, -u])
        y = torch.cat([-v, -v, one, -one, -v, -v])
        z = torch.cat([-u, u, v, -v, one, -one])
        grid = torch.stack([torch.atan2(x, z) / math.pi, torch.atan2(-y, torch.hypot(x, z)) * (2 / math.pi)], -1)
        functional.grid_sample(source, grid[None], padding_mode="border", align_corners=False).half()

    return project


def measuring():
    texels = torch.rand(8192, 8192, 4, device="cuda")
    return lambda: (torch.aminmax(texels), texels.mean(), torch.histc(texels, 256, 0, 1))


def copy():
    source = torch.zeros(int(sys.argv[2]), dtype=torch.uint8, device="cuda")
    target = torch.empty_like(source)
    return lambda: target.copy_(source)


job = {"conversion": conversion, "mips": mips, "panorama": panorama, "statistics": measuring, "copy": copy}[
    sys.argv[1]
]()
times = []
for _ in range(24):
    torch.cuda.synchronize()
    start = time.perf_counter()
    job()
    torch.cuda.synchronize()
    times.append(time.perf_counter() - start)
print(statistics.median(times[3:]) * 1000)
