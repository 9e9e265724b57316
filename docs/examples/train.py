"""Learns to count photons in a noisy picture of a disc. After some steps, its loss is NaN."""

import texelbench as tb
import torch

torch.manual_seed(0)
device = "cuda" if torch.cuda.is_available() else "cpu"
y, x = torch.meshgrid(torch.linspace(-1, 1, 96), torch.linspace(-1, 1, 128), indexing="ij")
counts = torch.poisson(8 * (0.6 - x * x - y * y).clamp(min=0))[None].to(device)
layer = torch.nn.Conv2d(1, 1, 5, padding=2)
torch.nn.init.constant_(layer.weight, 0.02)
torch.nn.init.ones_(layer.get_parameter("bias"))
optimizer = torch.optim.SGD(layer.to(device).parameters(), lr=0.03)

for step in range(80):
    rate = layer(counts)
    error = rate - counts * rate.log()
    tb.show({"rate": rate, "error": error})
    optimizer.zero_grad()
    error.mean().backward()
    optimizer.step()
