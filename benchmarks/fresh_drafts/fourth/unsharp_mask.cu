constexpr int TILE = 16, RADIUS = 3, PADDED = TILE + 2 * RADIUS;

extern "C" __global__ void unsharp_mask(const float* __restrict__ image, const float* __restrict__ weights,
                                        float* __restrict__ out, int width, int height, float amount) {
    __shared__ float tile[PADDED][PADDED];
    __shared__ float across[PADDED][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE - RADIUS, top = blockIdx.y * TILE - RADIUS;

    for (int i = ty * TILE + tx; i < PADDED * PADDED; i += TILE * TILE) {
        int row = i / PADDED, col = i % PADDED;
        int x = min(max(left + col, 0), width - 1), y = min(max(top + row, 0), height - 1);
        tile[row][col] = image[y * width + x];
    }
    __syncthreads();

    for (int row = ty; row < PADDED; row += TILE) {
        float sum = 0;
        for (int k = 0; k <= 2 * RADIUS; k++) sum += weights[k] * tile[row][tx + k];
        across[row][tx] = sum;
    }
    __syncthreads();

    int x = blockIdx.x * blockDim.x + tx, y = blockIdx.y * blockDim.y + ty;
    if (x < width && y < height) {
        float blurred = 0;
        for (int k = 0; k <= 2 * RADIUS; k++) blurred += weights[k] * across[ty + k][tx];
        float centre = tile[ty + RADIUS][tx + RADIUS];
        out[y * width + x] = centre + amount * (centre - blurred);
    }
}
