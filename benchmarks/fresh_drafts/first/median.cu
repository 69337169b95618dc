extern "C" __global__ void median(const unsigned char* __restrict__ image, unsigned char* __restrict__ out, int width,
                                  int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    unsigned char window[9];
    int filled = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int row = min(max(y + dy, 0), height - 1);
            int col = min(max(x + dx, 0), width - 1);
            window[filled++] = image[row * width + col];
        }
    }
    for (int pass = 0; pass < 9; pass++) {
        for (int i = 0; i < 8 - pass; i++) {
            if (window[i] > window[i + 1]) {
                unsigned char larger = window[i];
                window[i] = window[i + 1];
                window[i + 1] = larger;
            }
        }
    }
    out[y * width + x] = window[4];
}
