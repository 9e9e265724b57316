"""Cubemap geometry and lighting integrals in double precision, from the definitions alone."""
import numpy as np


def face_directions(s, t):
    """Not normalized, for the six faces in CUDA's order."""
    one = np.ones_like(s)
    faces = [(one, -t, -s), (-one, -t, s), (s, one, t), (s, -one, -t), (s, -t, one), (-s, -t, -one)]
    return np.stack([np.stack(face, -1) for face in faces])


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def directions(side):
    """(6, side, side, 3), through the texels' centers."""
    return unit(face_directions(*np.meshgrid(*[(np.arange(side) + 0.5) * 2 / side - 1] * 2)))


def solid_angles(side):
    x, y = np.meshgrid(*[np.linspace(-1, 1, side + 1)] * 2)
    from_center = np.arctan2(x * y, np.sqrt(x * x + y * y + 1))
    return np.broadcast_to(np.diff(np.diff(from_center, axis=0), axis=1), (6, side, side))


def ggx_mean(cube, normals, roughness):
    """The sum over every texel of light times GGX's D times the cosine, with the view along each normal."""
    lights = directions(cube.shape[1]).reshape(-1, 3)
    angles = solid_angles(cube.shape[1]).reshape(-1)
    colors = cube[..., :3].reshape(-1, 3).astype(np.float64)
    means = []
    for some in np.array_split(normals, max(1, len(normals) * len(lights) // 500_000)):
        cosine = some @ lights.T
        weights = np.maximum(cosine, 0) * angles / ((1 + cosine) / 2 * (roughness**4 - 1) + 1) ** 2
        means.append(weights @ colors / weights.sum(1, keepdims=True))
    return np.concatenate(means)


def rms_error(level, cube, roughness, count, random):
    """RMS error over the RMS value. Of more than `count` texels, it takes the brightest and a sample of the rest."""
    values = level[..., :3].reshape(-1, 3).astype(np.float64)
    order = np.argsort(-values.sum(1))
    picked, weights = order, np.ones(len(order))
    if len(order) > count:
        picked = np.concatenate([order[: count // 2], random.choice(order[count // 2:], count // 2, replace=False)])
        weights = np.repeat([1, (len(order) - count // 2) / (count // 2)], count // 2)
    exact = ggx_mean(cube, directions(level.shape[1]).reshape(-1, 3)[picked], roughness)
    return np.sqrt(weights @ ((values[picked] - exact) ** 2).sum(1) / (weights @ (exact**2).sum(1)))
