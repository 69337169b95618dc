constexpr int TILE = 128, PITCH = 5;

__device__ __forceinline__ void copy_async(unsigned target, const uint4* source) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source));
}

__device__ __forceinline__ void load_matrices(unsigned (&to)[4], unsigned row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(row));
}

__device__ __forceinline__ void multiply(float (&sum)[4], const unsigned (&a)[4], unsigned b0, unsigned b1) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

extern "C" __global__ void __launch_bounds__(256, 2)
matmul_bf16(const uint4* __restrict__ a, const uint4* __restrict__ b, float2* __restrict__ c, int side) {
    __shared__ uint4 tiles[2 * 2 * TILE * PITCH];
    unsigned tid = threadIdx.x, lane = tid % 32, down = tid / 128 * 64, across = tid / 32 % 4 * 32;
    unsigned stride = side / 8, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    unsigned base = __cvta_generic_to_shared(tiles);
    auto shared = [&](unsigned step, unsigned which, unsigned row, unsigned vector) {
        return base + (((step % 2 * 2 + which) * TILE + row) * PITCH + vector) * 16;
    };
    auto fetch = [&](unsigned step) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            unsigned row = half * 64 + tid / 4, vector = tid % 4;
            copy_async(shared(step, 0, row, vector), &a[(top + row) * stride + step * 4 + vector]);
            copy_async(shared(step, 1, row, vector), &b[(left + row) * stride + step * 4 + vector]);
        }
        asm volatile("cp.async.commit_group;");
    };

    float sums[4][4][4] = {};
    fetch(0);
    for (unsigned step = 0; step < stride / 4; step++) {
        asm volatile("cp.async.wait_group 0;" ::: "memory");
        __syncthreads();
        if (step + 1 < stride / 4) fetch(step + 1);
#pragma unroll
        for (int k = 0; k < 2; k++) {
            unsigned from_a[4], from_b[2][4];
#pragma unroll
            for (int j = 0; j < 2; j++)
                load_matrices(from_b[j], shared(step, 1, across + j * 16 + lane / 16 * 8 + lane % 8, k * 2 + lane / 8 % 2));
#pragma unroll
            for (int i = 0; i < 4; i++) {
                load_matrices(from_a, shared(step, 0, down + i * 16 + lane % 16, k * 2 + lane / 16));
#pragma unroll
                for (int j = 0; j < 4; j++)
                    multiply(sums[i][j], from_a, from_b[j / 2][j % 2 * 2], from_b[j / 2][j % 2 * 2 + 1]);
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
        for (int j = 0; j < 4; j++)
#pragma unroll
            for (int half = 0; half < 2; half++) {
                unsigned row = top + down + i * 16 + half * 8 + lane / 4;
                c[row * (side / 2) + (left + across) / 2 + j * 4 + lane % 4] =
                    make_float2(sums[i][j][half * 2], sums[i][j][half * 2 + 1]);
            }
}
