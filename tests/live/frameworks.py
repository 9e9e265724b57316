"""Programs that show GPU tensors, and save their own readbacks in expected/. The argument names one."""
import os
import sys
import time

import numpy as np
import texelbench as tb
from layouts import NUMPY_TYPES, noise, random_shape, random_view
from resources import descriptors, resident_pages

random = np.random.default_rng(1)


def expect(name, values):
    os.makedirs("expected", exist_ok=True)
    np.save(f"expected/{name}.npy", values)


def expect_tensor(name, x):
    import torch

    x = x.detach().resolve_conj().resolve_neg().cpu()
    is_foreign = x.dtype in (torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2)
    expect(name, x.contiguous().view(torch.uint8).numpy() if is_foreign else x.numpy())


def returns_before(is_done, call):
    """`is_done` asks about an event that follows a second of work. The stream itself could be busy with the copy alone."""
    assert not is_done(), "the program had waited for the GPU before the call"
    call()
    assert not is_done(), "the call waited for the GPU"


def with_torch():
    import torch

    for index in range(70):
        dtype = NUMPY_TYPES[index % len(NUMPY_TYPES)]
        whole = torch.from_numpy(noise(random, random_shape(random, [300, 6e6][index % 5 > 1]), dtype)).cuda()
        x = whole if index % 3 == 0 else random_view(random, whole, torch, may_reverse=False)
        tb.show(x, f"view{index}")
        expect(f"view{index}", torch.as_strided(whole.cpu(), x.shape, x.stride(), x.storage_offset()).numpy())
    weights = torch.randn(1100, 1000, device="cuda", requires_grad=True)
    waves = torch.randn(600, 500, dtype=torch.complex64, device="cuda")
    others = {"grad": weights * 2, "parameter": torch.nn.Parameter(weights), "conj": waves.conj(), "negative": waves.conj().imag,
              "bf16": weights.bfloat16(), "e4m3": weights.to(torch.float8_e4m3fn), "e5m2": weights.to(torch.float8_e5m2),
              "scalar": weights.sum(), "host": weights.cpu().T, "pinned": weights.detach().cpu().pin_memory(), "empty": weights[:0],
              "windows": weights.unfold(1, 5, 2), "last": weights.view(10, 11, 100, 100).contiguous(memory_format=torch.channels_last)}
    tb.show(others)
    for name, x in others.items():
        expect_tensor(name, x)
    tb.show(weights.detach().relu().to_sparse(), "sparse")
    expect_tensor("sparse", weights.relu())

    class OnlyDlpack:
        def __init__(self, x):
            self.__dlpack__, self.__dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    class OnlyInterface:
        def __init__(self, x):
            self.__cuda_array_interface__ = x.__cuda_array_interface__

    # CUDA loads a kernel at its first launch, and may wait for the GPU then.
    torch.zeros(1024, 1024, device="cuda").add_(1)
    for label, stream in [("default", torch.cuda.current_stream()), ("side", torch.cuda.Stream())]:
        with torch.cuda.stream(stream):
            for name, wrapped in [("own", None), ("dlpack", OnlyDlpack), ("interface", OnlyInterface)]:
                x = torch.zeros(1024, 1024, device="cuda")
                torch.cuda._sleep(1_500_000_000)
                x += 1
                if wrapped is None:
                    returns_before(stream.record_event().query, lambda: tb.show(x, f"{label}-{name}"))
                else:
                    tb.show(wrapped(x), f"{label}-{name}")
                x.fill_(2)
                x = torch.full((1024, 1024), 3.0, device="cuda")
                expect(f"{label}-{name}", np.ones((1024, 1024), np.float32))

    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    x.zero_()
    with torch.cuda.graph(graph):
        for each in [x, x, OnlyDlpack(x)]:
            x += 1
            tb.show(each, "captured")
        tb.show(np.ones(3), "beside")
    graph.replay()
    expect("beside", np.ones(3))
    # The program ends while its last copy still waits.
    expect("replayed", np.full((1024, 1024), 3, np.float32))
    torch.cuda._sleep(500_000_000)
    tb.show(x, "replayed")


def with_cupy():
    import cupy

    for index in range(56):
        whole = noise(random, random_shape(random, [300, 6e6][index % 5 > 1]), NUMPY_TYPES[index % len(NUMPY_TYPES)])
        seed = random.integers(1 << 30)
        tb.show(random_view(np.random.default_rng(seed), cupy.asarray(whole), cupy), f"view{index}")
        expect(f"view{index}", random_view(np.random.default_rng(seed), whole, np))

    class OnlyDlpack:
        def __init__(self, x):
            self.__dlpack__, self.__dlpack_device__ = x.__dlpack__, x.__dlpack_device__

    x = cupy.arange(1 << 20, dtype="f4").reshape(1024, 1024)
    tb.show(OnlyDlpack(x[::-1, ::-2]), "reversed")
    expect("reversed", x[::-1, ::-2].get())
    managed = cupy.ndarray(x.shape, "f4", cupy.cuda.malloc_managed(x.nbytes))
    managed[...] = x
    tb.show(managed, "managed")
    expect("managed", x.get())
    sleep = cupy.RawKernel('extern "C" __global__ void sleep() { for (long long t = clock64(); clock64() - t < 1500000000;); }', "sleep")
    x += 1
    x.fill(0)
    for name, stream in [("side", cupy.cuda.Stream(non_blocking=True)), ("thread", cupy.cuda.Stream.ptds)]:
        cupy.cuda.Device().synchronize()
        with stream:
            sleep((1,), (1,), ())
            x += 1
            event = stream.record()
            returns_before(lambda: event.done, lambda: tb.show(x, name))
            x.fill(0)
        expect(name, np.ones(x.shape, np.float32))
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        tb.show(x, "captured")
        stream.end_capture()


def with_jax():
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    for dtype in NUMPY_TYPES:
        x = jnp.asarray(noise(random, (700, 800), dtype))
        tb.show(x, dtype)
        expect(dtype, np.asarray(x))
    for dtype in [jnp.bfloat16, jnp.float8_e4m3fn, jnp.float8_e5m2]:
        x = jnp.asarray(random.normal(size=(1100, 1000)), dtype)
        for name, each in [(x.dtype.name, x), (x.dtype.name + "-host", np.asarray(x))]:
            tb.show(each, name)
            expect(name, np.asarray(x).view(np.uint8))
    step = jax.jit(lambda x: jax.lax.fori_loop(0, 3000, lambda _, y: y + 1, x), donate_argnums=0)
    x = jnp.zeros((2048, 2048), "f4")
    for index in range(1, 6):
        x = step(x)
        tb.show(x, f"donated{index}")
        expect(f"donated{index}", np.full(x.shape, 3000 * index, "f4"))
    x.delete()
    x = jax.device_put(np.arange(6.0), jax.devices("cpu")[0])
    tb.show(x, "cpu")
    expect("cpu", np.arange(6.0))
    try:
        tb.edit(x)
    except ValueError as error:
        print(error)


def with_refusals():
    """The driver neither exports nor pins memory."""
    import cupy

    tb._driver.attempt("cuInit", 0)
    for name in ["cuMemExportToShareableHandle", "cuMemHostRegister_v2"]:
        tb._driver._functions[name] = lambda *_: 801
    x = cupy.random.rand(700, 700)
    tb.show(x[::2].T, "x")
    expect("x", x[::2].T.get())
    x.fill(0)


def with_fork():
    import torch

    x = torch.ones(8, device="cuda")
    tb.show(x, "parent")
    expect("parent", np.ones(8, "f4"))
    expect("child", np.arange(3))
    if os.fork() == 0:
        tb.show(x, "lost")
        tb.show(np.arange(3), "child")
        os._exit(0)
    assert os.wait()[1] == 0


def with_full_gpu():
    import torch

    x = torch.rand(4096, 4096, device="cuda")
    tb.show(x[0], "row", wait=True)
    expect_tensor("row", x[0])
    rest = torch.empty(torch.cuda.mem_get_info()[0] - (100 << 20), dtype=torch.uint8, device="cuda")
    tb.show(x.T, "whole", wait=True)
    del rest
    expect("whole", x.cpu().numpy().T)


def with_changing_shapes():
    """Prints the GPU's use, the resident pages and the descriptors of this process and the window, twice."""
    import torch

    x = torch.rand(1 << 23, device="cuda")
    for index in range(100_000):
        tb.show(x[: int(2 ** random.uniform(4, 23)) // 8 * 8].view(8, -1), f"name{index % 3}")
        if index in (29_999, 99_999):
            tb.show(x[:1], "name0", wait=True)
            time.sleep(2)
            free, total = torch.cuda.mem_get_info()
            uses = [(resident_pages(pid), descriptors(pid)) for pid in ["self", sys.argv[2]]]
            print((total - free) >> 20, *uses[0], *uses[1], tb.dropped())


def with_killed_window():
    """Kills the window that the second argument names, while the GPU has work ahead."""
    import torch

    x = torch.ones(1024, 1024, device="cuda")
    tb.show(x, "x", wait=True)
    os.kill(int(sys.argv[2]), 9)
    time.sleep(2)
    torch.cuda._sleep(3_000_000_000)
    returns_before(torch.cuda.current_stream().record_event().query, lambda: [(tb.show(x, "x"), time.sleep(0.3)) for _ in range(2)])
    print(tb.dropped())


def with_endless_steps():
    """Checks its own results until standard input ends."""
    import select

    import torch

    x = torch.zeros(2048, 2048, device="cuda")
    tb.show(x, "x")
    print("begun", flush=True)
    slowest = step = 0
    while not select.select([sys.stdin], [], [], 0)[0]:
        x += 1
        step += 1
        start = time.perf_counter()
        tb.show(x[: 1 + step % 2048], "x")
        slowest = max(slowest, time.perf_counter() - start)
        assert step % 20 or bool((x == step).all())
    tb.show(x, "x", wait=True)
    print(step, tb.dropped(), slowest)


if __name__ == "__main__":
    globals()["with_" + sys.argv[1]]()
