"""Writes timm's ResNet-18 and its labels to a folder: export.py FOLDER. It needs PyTorch, timm and ONNX."""

import sys
from pathlib import Path

import timm
import torch
from timm.data import ImageNetInfo

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
example = torch.zeros(1, 3, 224, 224)
torch.onnx.export(model, (example,), folder / "resnet.onnx", input_names=["image"], dynamo=False)
labels = [names.split(",")[0] for names in ImageNetInfo().label_descriptions()]
(folder / "labels.txt").write_text("\n".join(labels), "utf-8")
