extern "C" __global__ void motion_blur(const unsigned char* __restrict__ image, unsigned char* __restrict__ out,
                                       int width, int height, int reach) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int first = max(x - reach, 0), end = min(x + reach + 1, width);
    const unsigned char* row = image + y * width * 3;
    unsigned totals[3] = {0, 0, 0};
    for (int i = first; i < end; i++) {
        for (int channel = 0; channel < 3; channel++) totals[channel] += row[i * 3 + channel];
    }
    for (int channel = 0; channel < 3; channel++) out[(y * width + x) * 3 + channel] = totals[channel] / (end - first);
}
