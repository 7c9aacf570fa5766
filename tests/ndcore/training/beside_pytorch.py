"""Run by the Python that has PyTorch: each block's gradients, and 20 steps of each optimizer."""

import sys

import ndcore as xp
import numpy as np
import torch
from torch import nn

B = xp.Block
torch.manual_seed(0)


class Attention(nn.Module):
    """PyTorch's own attention, on parameters that have our names."""

    def __init__(self, causal):
        super().__init__()
        self.query, self.key, self.value, self.output = (nn.Linear(8, 8) for _ in range(4))
        self.mask = nn.Transformer.generate_square_subsequent_mask(5) if causal else None

    def forward(self, x):
        parts, x = (self.query, self.key, self.value), x.transpose(0, 1)
        weight, bias = (torch.cat([getattr(each, name) for each in parts]) for name in ("weight", "bias"))
        output = self.output.weight, self.output.bias
        attend = nn.functional.multi_head_attention_forward
        return attend(x, x, x, 8, 2, weight, bias, None, None, False, 0, *output, attn_mask=self.mask)[
            0
        ].transpose(0, 1)


IMAGES, TOKENS = torch.randn(3, 4, 9, 8), torch.randn(3, 5, 8)
BLOCKS = [
    (B.dense(6), nn.Linear(8, 6), TOKENS),
    (B.conv2d(6, 3), nn.Conv2d(4, 6, 3), IMAGES),
    (B.conv2d(6, (3, 2), 2, (2, 1), (2, 3), 2), nn.Conv2d(4, 6, (3, 2), 2, (2, 1), (2, 3), 2), IMAGES),
    (B.conv2d(4, 3, 1, 1, 1, 4, False), nn.Conv2d(4, 4, 3, 1, 1, 1, 4, False), IMAGES),
    (B.max_pool(3, 2, 1), nn.MaxPool2d(3, 2, 1), IMAGES),
    (B.avg_pool(3, 2, 1), nn.AvgPool2d(3, 2, 1), IMAGES),
    (B.global_avg_pool(), nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten()), IMAGES),
    (B.flatten(), nn.Flatten(), IMAGES),
    (B.batch_norm(), nn.BatchNorm2d(4), IMAGES),
    (B.layer_norm(), nn.LayerNorm(8), TOKENS),
    (B.dropout(1.0), nn.Dropout(1.0), TOKENS),
    (B.embedding(7, 3), nn.Embedding(7, 3), torch.randint(7, (4, 5))),
    (B.multi_head_attention(2), Attention(False), TOKENS),
    (B.multi_head_attention(2, True), Attention(True), TOKENS),
    (B.activation("relu"), nn.ReLU(), TOKENS),
    (B.activation("leaky_relu"), nn.LeakyReLU(), TOKENS),
    (B.activation("sigmoid"), nn.Sigmoid(), TOKENS),
    (B.activation("tanh"), nn.Tanh(), TOKENS),
    (B.activation("silu"), nn.SiLU(), TOKENS),
    (B.activation("gelu"), nn.GELU(), TOKENS),
    (B.activation("softmax"), nn.Softmax(-1), TOKENS),
    (B.activation("log_softmax"), nn.LogSoftmax(-1), TOKENS),
]
OPTIMIZERS = [
    (xp.Optimizer.sgd, (0.05,), lambda p: torch.optim.SGD(p, 0.05)),
    (xp.Optimizer.sgd, (0.02, 0.9, 0.01), lambda p: torch.optim.SGD(p, 0.02, 0.9, weight_decay=0.01)),
    (xp.Optimizer.sgd, (0.02, 0.9, 0.0, True), lambda p: torch.optim.SGD(p, 0.02, 0.9, nesterov=True)),
    (
        xp.Optimizer.adam,
        (0.01, 0.8, 0.99, 1e-8, 0.1),
        lambda p: torch.optim.Adam(p, 0.01, (0.8, 0.99), 1e-8, 0.1),
    ),
    (xp.Optimizer.adamw, (0.01,), lambda p: torch.optim.AdamW(p, 0.01)),
]
LOSSES = {
    "cross_entropy": (nn.CrossEntropyLoss(), lambda: torch.randint(3, (16,))),
    "binary_cross_entropy": (nn.BCEWithLogitsLoss(), lambda: torch.rand(16, 3)),
    "mse": (nn.MSELoss(), lambda: torch.randn(16, 3)),
    "l1": (nn.L1Loss(), lambda: torch.randn(16, 3)),
    "huber": (nn.HuberLoss(), lambda: torch.randn(16, 3)),
}


def ours(tensor):
    return xp.asarray(tensor.detach().numpy(), copy=True)


def agree(array, tensor, what):
    np.testing.assert_allclose(np.asarray(array), tensor.detach().numpy(), 1e-4, 1e-4, err_msg=str(what))


def state(module):
    return {name: each for name, each in module.state_dict().items() if each.is_floating_point()}


def copy_weights(module, block):
    for name, value in state(module).items():
        block.set_parameter(name, ours(value))


def blocks():
    for block, module, given in BLOCKS:
        for each in module.parameters():
            nn.init.normal_(each, std=0.5)
        copy_weights(module, block)
        x, tensor = ours(given), given.clone().requires_grad_(given.is_floating_point())
        if tensor.requires_grad:
            x.attach_grad()
        with xp.autograd.record():
            y = block.forward(x)
        expected = module(tensor)
        seed = torch.randn_like(expected)
        y.backward(ours(seed))
        expected.backward(seed)
        agree(y, expected, module)
        if tensor.requires_grad:
            agree(x.grad, tensor.grad, module)
        for name, each in module.named_parameters():
            agree(block.parameter(name).grad, each.grad, (module, name))
        for name, each in state(module).items():
            agree(block.parameter(name), each, (module, name))
        agree(block.forward(x), module.eval()(tensor), module)
    print(len(BLOCKS))


def steps():
    for make, arguments, make_theirs in OPTIMIZERS:
        for name, (loss_of, targets) in LOSSES.items():
            layers = nn.Conv2d(1, 4, 3, bias=False), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)
            module = nn.Sequential(*layers, nn.Flatten(), nn.Linear(36, 3))
            layers = B.conv2d(4, 3, use_bias=False), B.batch_norm(), B.activation("relu"), B.max_pool(2)
            block = B.sequential(*layers, B.flatten(), B.dense(3))
            copy_weights(module, block)
            trainer, theirs = xp.Trainer(block, name, make(*arguments)), make_theirs(module.parameters())
            for step in range(20):
                x, y = torch.randn(16, 1, 8, 8), targets()
                theirs.zero_grad()
                loss = loss_of(module(x), y)
                loss.backward()
                theirs.step()
                agree(trainer.train_batch(ours(x), ours(y)), loss, (theirs, name, step))
    print(len(OPTIMIZERS) * len(LOSSES))


{"blocks": blocks, "steps": steps}[sys.argv[1]]()
