constexpr int HALF = 2;

extern "C" __global__ void disparity(const unsigned char* __restrict__ left, const unsigned char* __restrict__ right,
                                     unsigned char* __restrict__ out, int width, int height, int shifts) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < HALF + shifts || y < HALF || x + HALF >= width || y + HALF >= height) return;
    int best_shift = 0, best_cost = 0x7fffffff;
    for (int shift = 0; shift < shifts; shift++) {
        int cost = 0;
        for (int j = -HALF; j <= HALF; j++) {
            for (int i = -HALF; i <= HALF; i++) {
                int at = (y + j) * width + x + i;
                cost += abs(left[at] - right[at - shift]);
            }
        }
        if (cost < best_cost) {
            best_cost = cost;
            best_shift = shift;
        }
    }
    out[y * width + x] = best_shift;
}
