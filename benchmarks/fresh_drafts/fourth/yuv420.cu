extern "C" __global__ void yuv420(const unsigned char* __restrict__ rgb, unsigned char* __restrict__ luma,
                                  unsigned char* __restrict__ u, unsigned char* __restrict__ v, int width,
                                  int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width / 2 || y >= height / 2) return;
    int red = 0, green = 0, blue = 0;
    for (int dy = 0; dy < 2; dy++) {
        for (int dx = 0; dx < 2; dx++) {
            int pixel = (2 * y + dy) * width + 2 * x + dx;
            int r = rgb[3 * pixel], g = rgb[3 * pixel + 1], b = rgb[3 * pixel + 2];
            luma[pixel] = ((66 * r + 129 * g + 25 * b + 128) >> 8) + 16;
            red += r;
            green += g;
            blue += b;
        }
    }
    int at = y * (width / 2) + x;
    u[at] = ((-38 * red - 74 * green + 112 * blue + 512) >> 10) + 128;
    v[at] = ((112 * red - 94 * green - 18 * blue + 512) >> 10) + 128;
}
