"""Masks for tests and benchmarks: the patterns that trouble flood fills."""

import numpy as np


def noise(size, density=0.6, axes=2):
    return np.random.default_rng(1).random((size,) * axes, np.float32 if axes == 3 else float) < density


def blobs(size):
    """Smooth shapes, some tens of cells across, that cover a little over half of the grid."""
    spectrum = np.fft.rfft2(np.random.default_rng(1).standard_normal((size, size)))
    frequency = np.fft.fftfreq(size)[:, None] ** 2 + np.fft.rfftfreq(size) ** 2
    field = np.fft.irfft2(spectrum * np.exp(-2 * (np.pi * 8) ** 2 * frequency), (size, size))
    return field > np.quantile(field, 0.45)


def smooth_volume(size):
    """Heights that rise and fall over some tens of cells, around 0."""
    from scipy.ndimage import gaussian_filter

    field = gaussian_filter(np.random.default_rng(1).standard_normal((size,) * 3, np.float32), 4)
    return field / field.std()


def serpentine(size):
    """One corridor that runs along every second row."""
    mask = np.zeros((size, size), bool)
    mask[::2] = mask[1::4, -1] = mask[3::4, 0] = True
    return mask


def upright_serpentine(size):
    return np.ascontiguousarray(serpentine(size).T)


def spiral(size):
    """One corridor that winds inwards from the top left corner."""
    mask = np.zeros((size, size), bool)
    for near in range(0, (size + 1) // 2, 2):
        far = size - 1 - near
        mask[near, max(0, near - 2) : far + 1] = mask[near : far + 1, far] = True
        mask[far, near : far + 1] = mask[near + 2 : far + 1, near] = True
    return mask


def checkerboard(size):
    return np.indices((size, size)).sum(axis=0) % 2 == 0
