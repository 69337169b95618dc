constexpr int HEAD = 16;

extern "C" __global__ void attention(const float* __restrict__ queries, const float* __restrict__ keys,
                                     const float* __restrict__ values, float* __restrict__ out, int n, int key_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float* query = queries + i * HEAD;
    float highest = -INFINITY, total = 0, mixed[HEAD] = {};
    for (int j = 0; j < key_count; j++) {
        float score = 0;
        for (int d = 0; d < HEAD; d++) score += query[d] * keys[j * HEAD + d];
        score /= sqrtf((float)HEAD);
        float new_highest = fmaxf(highest, score);
        float fade = expf(highest - new_highest), weight = expf(score - new_highest);
        for (int d = 0; d < HEAD; d++) mixed[d] = mixed[d] * fade + weight * values[j * HEAD + d];
        total = total * fade + weight;
        highest = new_highest;
    }
    for (int d = 0; d < HEAD; d++) out[i * HEAD + d] = mixed[d] / total;
}
