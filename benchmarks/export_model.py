"""Exports a timm model to ONNX, in the Python that has PyTorch: export_model.py NAME EXPORTER FILE."""

import sys
from importlib import import_module


def main(name: str, exporter: str, path: str) -> None:
    """A name without a tag, such as `vit_tiny_patch16_224`, gets seeded random weights."""
    torch, timm = import_module("torch"), import_module("timm")
    torch.manual_seed(0)
    model = timm.create_model(name, pretrained="." in name)
    example = torch.randn(2, 3, 224, 224)
    if "." not in name:
        # Batch normalisation needs real statistics, or the signal fades away.
        with torch.no_grad():
            torch.optim.swa_utils.update_bn([example], model)
    batch = (
        {"dynamic_shapes": ({0: "batch"},)}
        if exporter == "dynamo"
        else {"dynamic_axes": {"image": {0: "batch"}}}
    )
    names = {"input_names": ["image"], "output_names": ["logits"]}
    torch.onnx.export(model.eval(), (example,), path, dynamo=exporter == "dynamo", **names, **batch)


if __name__ == "__main__":
    main(*sys.argv[1:])
