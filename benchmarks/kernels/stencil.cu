extern "C" __global__ void stencil(const float4* __restrict__ input, float4* __restrict__ output, int width,
                                   int height) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column < width && row < height) {
        int at = row * width + column;
        float4 own = input[at];
        float4 above = input[row > 0 ? at - width : at], below = input[row + 1 < height ? at + width : at];
        float left = column > 0 ? input[at - 1].w : own.x, right = column + 1 < width ? input[at + 1].x : own.w;
        output[at] = make_float4(0.5f * own.x + 0.125f * (above.x + below.x + left + own.y),
                                 0.5f * own.y + 0.125f * (above.y + below.y + own.x + own.z),
                                 0.5f * own.z + 0.125f * (above.z + below.z + own.y + own.w),
                                 0.5f * own.w + 0.125f * (above.w + below.w + own.z + right));
    }
}
