__device__ unsigned warp_scan(unsigned value) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        unsigned below = __shfl_up_sync(~0u, value, distance);
        if (threadIdx.x % 32 >= distance) value += below;
    }
    return value;
}

__device__ unsigned block_scan(unsigned value) {
    __shared__ unsigned of_warp[32];
    unsigned tid = threadIdx.x, scanned = warp_scan(value);
    if (tid % 32 == 31) of_warp[tid / 32] = scanned;
    __syncthreads();
    if (tid < 32) of_warp[tid] = warp_scan(of_warp[tid]);
    __syncthreads();
    return tid < 32 ? scanned : scanned + of_warp[tid / 32 - 1];
}

extern "C" __global__ void __launch_bounds__(1024)
totals(const uint4* __restrict__ x, unsigned* __restrict__ totals, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    uint4 v = i < count ? x[i] : make_uint4(0, 0, 0, 0);
    unsigned scanned = block_scan(v.x + v.y + v.z + v.w);
    if (threadIdx.x == 1023) totals[blockIdx.x] = scanned;
}

extern "C" __global__ void __launch_bounds__(1024)
scan(const uint4* __restrict__ x, const unsigned* __restrict__ offsets,
     uint4* __restrict__ out, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    uint4 v = i < count ? x[i] : make_uint4(0, 0, 0, 0);
    unsigned total = v.x + v.y + v.z + v.w;
    v.x += block_scan(total) - total + (blockIdx.x > 0 ? offsets[blockIdx.x - 1] : 0);
    v.y += v.x;
    v.z += v.y;
    v.w += v.z;
    if (i < count) out[i] = v;
}
