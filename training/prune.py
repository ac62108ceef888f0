"""Drops the feed-forward units that this job needs least. They are most of the arithmetic."""

from collections.abc import Callable

import torch
from torch import Tensor

from training.student import Layer, Student

_STEPS = 16


def most_needed(student: Student, loss: Callable[[], Tensor], width: int) -> Tensor:
    """For each layer, the units whose removal would change the loss most, to first order."""
    outputs: list[Tensor] = []
    hooks = [
        layer.narrow.register_forward_pre_hook(lambda _, inputs: outputs.append(inputs[0]))
        for layer in student.modules()
        if isinstance(layer, Layer)
    ]
    need = torch.zeros(())
    for _ in range(_STEPS):
        outputs.clear()
        gradients = torch.autograd.grad(loss(), outputs)
        pairs = zip(outputs, gradients, strict=True)
        need = need + torch.stack(
            [(out.detach() * gradient).abs().sum(0) for out, gradient in pairs]
        )
    for hook in hooks:
        hook.remove()
    return need.topk(width).indices
