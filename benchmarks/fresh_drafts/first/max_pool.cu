extern "C" __global__ void max_pool(const float* __restrict__ input, float* __restrict__ output, int side, int window,
                                    int stride, int padding, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int out_side = (side + 2 * padding - window) / stride + 1;
    int ox = i % out_side, oy = i / out_side % out_side, plane = i / (out_side * out_side);
    float best = -INFINITY;
    for (int ky = 0; ky < window; ky++) {
        for (int kx = 0; kx < window; kx++) {
            int y = oy * stride + ky - padding, x = ox * stride + kx - padding;
            if (y < 0 || x < 0 || y >= side || x >= side) continue;
            best = fmaxf(best, input[(plane * side + y) * side + x]);
        }
    }
    output[i] = best;
}
