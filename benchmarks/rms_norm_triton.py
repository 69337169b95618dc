"""RMSNorm in Triton, for `rms_norm_speed.py`. A program works on `ROWS` whole rows at a time."""

import triton
import triton.language as tl


@triton.jit
def forward(x, x_stride, weight, y, scales, height, width, epsilon, ROWS: tl.constexpr, SPAN: tl.constexpr):
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    columns = tl.arange(0, SPAN)[None, :]
    inside = (rows < height) & (columns < width)
    values = tl.load(x + rows * x_stride + columns, inside, 0.0).to(tl.float32)
    weights = tl.load(weight + columns, columns < width, 0.0).to(tl.float32)
    scale = tl.rsqrt(tl.sum(values * values, 1, keep_dims=True) / width + epsilon)
    tl.store(scales + rows, scale, rows < height)
    tl.store(y + rows * width + columns, values * scale * weights, inside)


@triton.jit
def backward(
    x,
    x_stride,
    weight,
    scales,
    d_y,
    d_y_stride,
    d_x,
    parts,
    height,
    width,
    part_stride,
    ROWS: tl.constexpr,
    SPAN: tl.constexpr,
    STAGES: tl.constexpr,
):
    """Each program has a row of `parts` for the weight's gradient. With a stride of 0, all add to one."""
    span = tl.arange(0, SPAN)
    columns = span[None, :]
    weights = tl.load(weight + columns, columns < width, 0.0).to(tl.float32)
    sums = tl.zeros((ROWS, SPAN), tl.float32)
    for top in tl.range(tl.program_id(0) * ROWS, height, tl.num_programs(0) * ROWS, num_stages=STAGES):
        rows = top + tl.arange(0, ROWS)[:, None]
        inside = (rows < height) & (columns < width)
        scale = tl.load(scales + rows, rows < height, 0.0)
        normed = tl.load(x + rows * x_stride + columns, inside, 0.0).to(tl.float32) * scale
        incoming = tl.load(d_y + rows * d_y_stride + columns, inside, 0.0).to(tl.float32)
        sums += normed * incoming
        d_normed = incoming * weights
        mean = tl.sum(normed * d_normed, 1, keep_dims=True) / width
        tl.store(d_x + rows * width + columns, (d_normed - normed * mean) * scale, inside)
    part = tl.sum(sums, 0)
    if part_stride == 0:
        tl.atomic_add(parts + span, part, span < width, sem="relaxed")
    else:
        tl.store(parts + tl.program_id(0) * part_stride + span, part, span < width)


@triton.jit
def column_sums(parts, sums, height, width, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    columns = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for top in range(0, height, ROWS):
        rows = top + tl.arange(0, ROWS)[:, None]
        total += tl.load(
            parts + rows * width + columns[None, :], (rows < height) & (columns[None, :] < width), 0.0
        )
    tl.store(sums + columns, tl.sum(total, 0), columns < width)
