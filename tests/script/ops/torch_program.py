"""Runs in the Python that has PyTorch. Its argument lists the folders of bindgen and of what that needs."""

import json
import sys

import numpy as np
import torch

sys.path += [each for each in json.loads(sys.argv[1]) if "site-packages" in each or "python3" not in each]

from bindgen.api.ops import op

torch.manual_seed(0)
module = torch.nn.Sequential(
    torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4), torch.nn.ReLU(), torch.nn.Flatten()
).eval()
model = op(module, torch.randn(2, 3, 8, 8), shape={"input": ["batch", 3, 8, 8]})
images = torch.randn(5, 3, 8, 8)
np.testing.assert_allclose(model(images.numpy()), module(images).detach().numpy(), atol=1e-5, strict=True)
