constexpr int THREADS = 256;

extern "C" __global__ void __launch_bounds__(256)
reduction(const float4* __restrict__ x, float* __restrict__ sums, int count) {
    __shared__ float of_warp[THREADS / 32];
    float sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) {
        float4 v = x[i];
        sum += (v.x + v.y) + (v.z + v.w);
    }
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        float total = 0;
        for (int w = 0; w < THREADS / 32; w++) total += of_warp[w];
        sums[blockIdx.x] = total;
    }
}
