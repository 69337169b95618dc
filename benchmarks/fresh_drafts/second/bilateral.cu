extern "C" __global__ void bilateral(const float* __restrict__ image, float* __restrict__ out, int width, int height,
                                     int radius, float space_falloff, float value_falloff) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float centre = image[y * width + x], sum = 0, weights = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int nx = x + dx, ny = y + dy;
            if (nx >= 0 && ny >= 0 && nx < width && ny < height) {
                float value = image[ny * width + nx];
                float apart = dx * dx + dy * dy, change = value - centre;
                float weight = expf(-apart * space_falloff - change * change * value_falloff);
                sum += weight * value;
                weights += weight;
            }
        }
    }
    out[y * width + x] = sum / weights;
}
