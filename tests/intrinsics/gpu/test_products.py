"""`mma.sync` against NumPy's product of the matrices that the lanes hold."""

import functools

import numpy as np

import xmir
from support.device_library import source_file
from support.matrix_products import PRODUCTS
from support.ptx_arithmetic import FORMATS, encode, width

# One of each kind of element, accumulator and shape. A GPU runs them all.
SAMPLE = """m16n8k16_f32_bf16 m16n8k8_f16_f16 m16n8k8_f32_tf32 m8n8k4_f64 m16n8k16_fp8_f32_e4m3_e5m2
m16n8k32_s32_s8_u8_satfinite m8n8k32_s32_u4_s4 m16n8k128_s32_b1_xor_popc"""


def bits_of(element):
    return width(element) if element in FORMATS else int(element[1:])


def random_matrix(generator, element, shape):
    """Floats are small integers, so that no sum is rounded."""
    if element in FORMATS:
        return generator.integers(-4, 5, shape)
    low = -(1 << bits_of(element) - 1) if element[0] == "s" else 0
    return generator.integers(low, low + (1 << bits_of(element)), shape)


def fragments(matrix, element, together):
    """Each lane's elements as one integer. Four lanes share a row, in turns of `together` elements."""
    rows, bits = len(matrix), bits_of(element)
    by_lane = matrix.reshape(rows // 8, 8, -1, 4, together).transpose(1, 3, 2, 0, 4).reshape(32, -1).tolist()
    code = functools.partial(encode, element) if element in FORMATS else lambda value: value % (1 << bits)
    return [sum(code(value) << i * bits for i, value in enumerate(lane)) for lane in by_lane]


def test_products(tmp_path, target):
    products = [
        p for p in PRODUCTS if target["device"] == "cuda" or p.name.removeprefix("mma_") in SAMPLE.split()
    ]
    assert len(products) >= len(SAMPLE.split())
    kernels = xmir.compile(source_file(tmp_path, "".join(p.kernel for p in products)), **target)
    generator = np.random.default_rng(0)
    for product in products:
        a = random_matrix(generator, product.a, (product.rows, product.depth))
        b = random_matrix(generator, product.b, (8, product.depth))
        c = random_matrix(generator, product.c, (product.rows, 8))
        if product.c == "s32":
            c[0], c[1] = 2**31 - 1, -(2**31)
        expected = c + ((a[:, None] ^ b).sum(-1) if "xor" in product.name else a @ b.T)
        if "satfinite" in product.name:
            expected = expected.clip(-(2**31), 2**31 - 1)
        together = max(32 // bits_of(product.a), 1)
        operands = [
            fragments(c, product.c, 2),
            fragments(a, product.a, together),
            fragments(b, product.b, together),
        ]
        data = b"".join(
            operand.to_bytes(16, "little") for lane in zip(*operands, strict=True) for operand in lane
        )
        registers = np.frombuffer(data, np.uint64).reshape(32, 3, 2).copy()
        kernels[product.name][1, 32](registers)
        found = [int.from_bytes(lane[0].tobytes(), "little") for lane in registers]
        assert found == fragments(expected, product.c, 2), product.name
