constexpr int K = 8;

extern "C" __global__ void top_k(const float* __restrict__ scores, float* __restrict__ out, int columns, int rows) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) return;
    float best[K];
    for (int rank = 0; rank < K; rank++) best[rank] = -INFINITY;
    for (int row = 0; row < rows; row++) {
        float score = scores[row * columns + column];
        if (score > best[K - 1]) {
            int place = K - 1;
            while (place > 0 && best[place - 1] < score) {
                best[place] = best[place - 1];
                place--;
            }
            best[place] = score;
        }
    }
    for (int rank = 0; rank < K; rank++) out[rank * columns + column] = best[rank];
}
