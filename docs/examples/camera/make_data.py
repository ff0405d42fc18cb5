"""Writes the example's inputs and expected outputs into the current folder."""
import numpy as np

WIDTH, HEIGHT = 64, 48
random = np.random.default_rng(1)

frame = random.integers(0, 256, (HEIGHT * 3 // 2, WIDTH), np.uint8)
y = 1.164 * (frame[:HEIGHT] - 16.0)
v, u = ((frame[HEIGHT:, first::2] - 128.0).repeat(2, 0).repeat(2, 1) for first in (0, 1))
rgba = np.dstack([y + 1.596 * v, y - 0.392 * u - 0.813 * v, y + 2.017 * u, np.full_like(y, 255)])
np.save("frame.npy", frame)
np.save("rgba.npy", rgba.round().clip(0, 255).astype(np.uint8))

scores = random.normal(size=(16, 32)).astype(np.float32)
weights = np.exp(scores.astype(np.float64) / 0.5)
np.save("scores.npy", scores)
np.save("softmax.npy", (weights / weights.sum(1, keepdims=True)).astype(np.float32))
