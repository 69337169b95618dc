constexpr int TILE = 128, DEPTH = 8;

extern "C" __global__ void __launch_bounds__(256, 2)
matmul_f32(const float4* __restrict__ a, const float4* __restrict__ b, float4* __restrict__ c, int side) {
    __shared__ float4 tile_a[DEPTH * TILE / 4], tile_b[DEPTH * TILE / 4];
    unsigned tid = threadIdx.x, x = tid % 16, y = tid / 16;
    int stride = side / 4, top = blockIdx.y * TILE, left = blockIdx.x * TILE / 4;
    float sums[8][8] = {};
    for (int step = 0; step < side / DEPTH; step++) {
        float4 from_a = a[(top + tid / 2) * stride + step * 2 + tid % 2];
        float4 from_b = b[(step * DEPTH + tid / 32) * stride + left + tid % 32];
        __syncthreads();
        float* turned = reinterpret_cast<float*>(tile_a) + tid % 2 * 4 * TILE + tid / 2;
        turned[0] = from_a.x, turned[TILE] = from_a.y, turned[2 * TILE] = from_a.z, turned[3 * TILE] = from_a.w;
        tile_b[tid] = from_b;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float4 p = tile_a[k * 32 + y], q = tile_a[k * 32 + 16 + y];
            float4 r = tile_b[k * 32 + x], s = tile_b[k * 32 + 16 + x];
            float column[8] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
            float row[8] = {r.x, r.y, r.z, r.w, s.x, s.y, s.z, s.w};
#pragma unroll
            for (int i = 0; i < 8; i++)
#pragma unroll
                for (int j = 0; j < 8; j++) sums[i][j] += column[i] * row[j];
        }
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const float* four = &sums[i][half * 4];
            c[(top + i / 4 * 64 + y * 4 + i % 4) * stride + left + half * 16 + x] =
                make_float4(four[0], four[1], four[2], four[3]);
        }
}
