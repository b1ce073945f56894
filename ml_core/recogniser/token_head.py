"""A two-layer network applied to each backbone token, shared by the finder and the detector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats
from ml_core.backbone import Tokens

type Slope = Callable[[Floats], Floats]
"""Given one picture's outputs (tokens, channels), the gradient of its loss."""

BATCH = 12


@dataclass(frozen=True)
class TokenHead:
    hidden_weights: Floats
    hidden_biases: Floats
    weights: Floats
    biases: Floats

    def __call__(self, rows: Floats) -> Floats:
        return self.hidden(rows) @ self.weights + self.biases

    def hidden(self, rows: Floats) -> Floats:
        activations: Floats = np.maximum(rows @ self.hidden_weights + self.hidden_biases, 0)
        return activations


def token_rows(tokens: Tokens) -> Floats:
    """The class token, then the patches."""
    return np.vstack([tokens.summary, tokens.patches.reshape(-1, len(tokens.summary))])


def patch_centres(rows: int, columns: int) -> Floats:
    """The x and y of each patch's centre, in patches: (rows * columns, 2)."""
    centres = np.indices((rows, columns), np.float32)[::-1].reshape(2, -1).T + np.float32(0.5)
    return centres


def fit_token_head(
    examples: Sequence[tuple[Floats, Slope]],
    hidden: int,
    channels: int,
    epochs: int,
    report: Callable[[int, int], None],
) -> TokenHead:
    """Minimise the examples' losses with AdamW on a cosine schedule."""
    random = np.random.default_rng(0)
    width = examples[0][0].shape[1]
    parameters = [
        random.normal(0, 0.5 * width**-0.5, (width, hidden)).astype(np.float32),
        np.zeros(hidden, np.float32),
        random.normal(0, 0.1 * hidden**-0.5, (hidden, channels)).astype(np.float32),
        np.zeros(channels, np.float32),
    ]
    head = TokenHead(*parameters)
    momenta = [np.zeros_like(parameter) for parameter in parameters]
    energies = [np.zeros_like(parameter) for parameter in parameters]
    order = np.concatenate([random.permutation(len(examples)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // BATCH, 1))
    for step, batch in enumerate(batches, start=1):
        gradients = _gradients(head, [examples[index] for index in batch])
        rate = 1e-3 * min(step / 30, 1) * (1 + np.cos(np.pi * step / (len(batches) + 1)))
        for parameter, gradient, momentum, energy in zip(
            parameters, gradients, momenta, energies, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            energy += 0.01 * (gradient**2 - energy)
            direction = momentum / (1 - 0.9**step) / (np.sqrt(energy / (1 - 0.99**step)) + 1e-8)
            parameter -= rate * (direction + 0.1 * parameter)
        report(step, len(batches))
    return head


def _gradients(head: TokenHead, batch: Sequence[tuple[Floats, Slope]]) -> list[Floats]:
    rows = np.concatenate([tokens for tokens, _ in batch], dtype=np.float32)
    hidden = head.hidden(rows)
    ends = np.cumsum([len(tokens) for tokens, _ in batch])
    outputs = np.split(hidden @ head.weights + head.biases, ends[:-1])
    slopes = np.concatenate(
        [slope(output) for (_, slope), output in zip(batch, outputs, strict=True)], dtype=np.float32
    )
    inner = (slopes @ head.weights.T) * (hidden > 0)
    return [rows.T @ inner, inner.sum(axis=0), hidden.T @ slopes, slopes.sum(axis=0)]
