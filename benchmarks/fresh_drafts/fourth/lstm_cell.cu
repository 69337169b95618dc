__device__ float sigmoid(float x) { return 1 / (1 + expf(-x)); }

extern "C" __global__ void lstm_cell(const float* __restrict__ x, const float* __restrict__ weights,
                                     const float* __restrict__ bias, float* __restrict__ cells,
                                     float* __restrict__ hidden, int batch, int features, int units) {
    int unit = blockIdx.x * blockDim.x + threadIdx.x, sample = blockIdx.y * blockDim.y + threadIdx.y;
    if (unit >= units || sample >= batch) return;
    float gates[4];
    for (int g = 0; g < 4; g++) gates[g] = bias[g * units + unit];
    for (int k = 0; k < features; k++) {
        float input = x[sample * features + k];
        const float* row = weights + k * 4 * units;
        for (int g = 0; g < 4; g++) gates[g] += input * row[g * units + unit];
    }
    float admit = gates[0], keep = gates[1], candidate = gates[2], show = gates[3];
    int at = sample * units + unit;
    float cell = sigmoid(keep) * cells[at] + sigmoid(admit) * tanhf(candidate);
    cells[at] = cell;
    hidden[at] = sigmoid(show) * tanhf(cell);
}
