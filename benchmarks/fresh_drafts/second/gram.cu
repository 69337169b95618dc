constexpr int TILE = 16;

extern "C" __global__ void gram(const float* __restrict__ a, float* __restrict__ out, int rows, int cols) {
    __shared__ float left[TILE][TILE + 1], right[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int top = blockIdx.y * TILE, side = blockIdx.x * TILE;
    float sum = 0;
    for (int tile = 0; tile < (cols + TILE - 1) / TILE; tile++) {
        int col = tile * TILE + tx;
        left[ty][tx] = top + ty < rows && col < cols ? a[(top + ty) * cols + col] : 0.0f;
        right[ty][tx] = side + ty < rows && col < cols ? a[(side + ty) * cols + col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) sum += left[ty][k] * right[tx][k];
        __syncthreads();
    }
    if (top + ty < rows && side + tx < rows) out[(top + ty) * rows + side + tx] = sum;
}
