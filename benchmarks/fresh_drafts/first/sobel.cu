extern "C" __global__ void sobel(const float* __restrict__ image, float* __restrict__ edges, int width, int height) {
    const float across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    const float down[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float gx = 0, gy = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++) {
            int col = x + i - 1, row = y + j - 1;
            float value = col >= 0 && col < width && row >= 0 && row < height ? image[row * width + col] : 0.0f;
            gx += across[j][i] * value;
            gy += down[j][i] * value;
        }
    }
    edges[y * width + x] = sqrtf(gx * gx + gy * gy);
}
