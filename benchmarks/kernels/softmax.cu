constexpr int THREADS = 256;

template <class Combine>
__device__ float across_block(float value, Combine combine) {
    __shared__ float of_warp[THREADS / 32];
    for (int distance = 16; distance > 0; distance /= 2) value = combine(value, __shfl_xor_sync(~0u, value, distance));
    __syncthreads();
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    value = of_warp[0];
    for (int w = 1; w < THREADS / 32; w++) value = combine(value, of_warp[w]);
    return value;
}

extern "C" __global__ void __launch_bounds__(256)
softmax(const float* __restrict__ input, float* __restrict__ output, int width) {
    const float* row = input + size_t(blockIdx.x) * width;
    float* result = output + size_t(blockIdx.x) * width;
    float peak = __int_as_float(0xff800000), sum = 0;
    for (int i = threadIdx.x; i < width; i += THREADS) peak = fmaxf(peak, row[i]);
    peak = across_block(peak, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < width; i += THREADS) sum += expf(row[i] - peak);
    float scale = 1.0f / across_block(sum, [](float a, float b) { return a + b; });
    for (int i = threadIdx.x; i < width; i += THREADS) result[i] = expf(row[i] - peak) * scale;
}
