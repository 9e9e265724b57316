"""Times a 384 MiB cubemap's copies beside PyTorch's and CuPy's, and fails where a target is missed.

The host's memory and the link are shared with other work, so the contestants take turns for several rounds.
"""
import collections
import json
import os
import statistics
import subprocess
import sys
import time

import torch
from cupy.cuda import runtime, texture

ROUNDS = 5
pageable = torch.ones(6, 4096, 4096 * 4, dtype=torch.uint8)
pinned = pageable.pin_memory()
linear = pinned.cuda()
cubemap = texture.CUDAarray(texture.ChannelFormatDescriptor(8, 8, 8, 8, runtime.cudaChannelFormatKindUnsigned), 4096, 4096, 6, flags=4)
PEERS = {
    "PyTorch up": (21, lambda: linear.copy_(pinned)),
    "PyTorch down": (21, lambda: pinned.copy_(linear)),
    "CuPy up": (3, lambda: cubemap.copy_from(pageable.numpy())),
    "CuPy down": (3, lambda: cubemap.copy_to(pageable.numpy())),
}


def rate(repeats, copy):
    seconds = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        copy()
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return pageable.nbytes / statistics.median(seconds[1:]) / 1e9


rounds = collections.defaultdict(list)
for _ in range(ROUNDS):
    run = subprocess.check_output([os.environ["TEXELBENCH_CLI"], *"bench --device cuda --shape cubemap --size 4096 --format u8x4 --json "
                                   "--paths pageable,staged,pinned,pinned:linear,linear:pinned".split()])
    for row in json.loads(run)["results"]:
        rounds[f"{row['source']} to {row['destination']}"].append(row["gb_per_s"])
    for name, job in PEERS.items():
        rounds[name].append(rate(*job))

rates = {name: statistics.median(values) for name, values in rounds.items()}
for name, values in rounds.items():
    print(f"{name:<20} {rates[name]:6.1f} GB/s, from {min(values):.1f} to {max(values):.1f}")
missed = False
for ours, other, least, most in [("pinned to linear", "PyTorch up", 0.95, 1.05), ("linear to pinned", "PyTorch down", 0.95, 1.05),
                                 ("staged to array", "pinned to array", 0.85, 2), ("array to staged", "array to pinned", 0.85, 2)]:
    share = rates[ours] / rates[other]
    missed = missed or not least <= share <= most
    print(f"{ours} is {share:.1%} of {other}")
sys.exit(missed)
