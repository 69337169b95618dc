constexpr int BINS = 256;

extern "C" __global__ void __launch_bounds__(256)
histogram(const uint4* __restrict__ data, unsigned* __restrict__ bins, int count) {
    __shared__ unsigned of_block[BINS];
    of_block[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * BINS + threadIdx.x; i < count; i += gridDim.x * BINS) {
        uint4 v = data[i];
        unsigned words[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
        for (int byte = 0; byte < 16; byte++) atomicAdd(&of_block[words[byte / 4] >> byte % 4 * 8 & 255], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], of_block[threadIdx.x]);
}
