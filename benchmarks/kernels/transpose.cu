constexpr int TILE = 32, ROWS = 8;

extern "C" __global__ void __launch_bounds__(256)
transpose(const float* __restrict__ input, float* __restrict__ output, int side) {
    __shared__ float turned[TILE][TILE + 1];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
#pragma unroll
    for (int step = 0; step < TILE; step += ROWS) turned[y + step][x] = input[(top + y + step) * side + left + x];
    __syncthreads();
#pragma unroll
    for (int step = 0; step < TILE; step += ROWS) output[(left + y + step) * side + top + x] = turned[x][y + step];
}
