"""ONNX models with their matrices as 8-bit integers, which a CPU runs about twice as fast.

ONNX Runtime's quantiser imports torch, so call these through `in_own_process`.
"""

import logging
from pathlib import Path

import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

_FEWEST_CHANNELS = 96  # with fewer, a convolution costs less than turning its input


def quantise(source: Path | onnx.ModelProto, path: Path) -> None:
    """Write the model with its matrix products quantised."""
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)  # advice to the root logger that does not apply
    try:
        # Weights of 7 bits cannot overflow on CPUs that lack VNNI.
        quantize_dynamic(source, path, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
    finally:
        logging.disable(disabled)


def quantise_convolutions(source: Path, path: Path) -> None:
    """Quantise a convolutional network. Its 1 by 1 convolutions become matrix products, which have fast kernels."""
    model = onnx.load(source)
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes: list[onnx.NodeProto] = []
    for node in model.graph.node:
        kernel = weights.get(node.input[1]) if node.op_type == "Conv" and len(node.input) == 2 else None
        nodes += _as_product(node, kernel) if kernel is not None and _is_wide_pointwise(node, kernel) else [node]
    model.graph.ClearField("node")
    model.graph.ClearField("value_info")
    model.graph.node.extend(nodes)
    quantise(model, path)


def _is_wide_pointwise(node: onnx.NodeProto, kernel: onnx.TensorProto) -> bool:
    """The narrow ones that only weigh channels, in squeeze-and-excitation blocks, are left exact."""
    settings = {each.name: helper.get_attribute_value(each) for each in node.attribute}
    is_plain = settings.get("group", 1) == 1 and settings.get("strides", [1, 1]) == [1, 1]
    narrower, wider = sorted(kernel.dims[:2])
    is_pointwise = list(kernel.dims[2:]) == [1, 1] and is_plain and not any(settings.get("pads", ()))
    return is_pointwise and narrower >= _FEWEST_CHANNELS and wider <= 2 * narrower


def _as_product(node: onnx.NodeProto, kernel: onnx.TensorProto) -> list[onnx.NodeProto]:
    """The nodes that stand in for a convolution. Its kernel is made a matrix in place."""
    kernel.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(kernel)[:, :, 0, 0].T, kernel.name))
    turned, product = f"{node.output[0]}.turned", f"{node.output[0]}.product"
    return [
        helper.make_node("Transpose", node.input[:1], [turned], perm=[0, 2, 3, 1]),
        helper.make_node("MatMul", [turned, kernel.name], [product]),
        helper.make_node("Transpose", [product], node.output, perm=[0, 3, 1, 2]),
    ]
