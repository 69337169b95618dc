constexpr int N = 6;

extern "C" __global__ void cholesky(const float* __restrict__ matrices, const float* __restrict__ right_sides,
                                    float* __restrict__ solutions, int count) {
    int system = blockIdx.x * blockDim.x + threadIdx.x;
    if (system >= count) return;
    float l[N][N];
    for (int i = 0; i < N; i++) {
        for (int j = 0; j <= i; j++) {
            float sum = matrices[(i * N + j) * count + system];
            for (int k = 0; k < j; k++) sum -= l[i][k] * l[j][k];
            l[i][j] = i == j ? sqrtf(sum) : sum / l[j][j];
        }
    }
    float x[N];
    for (int i = 0; i < N; i++) {
        float known = 0;
        for (int k = 0; k < i; k++) known += l[i][k] * x[k];
        x[i] = (right_sides[i * count + system] - known) / l[i][i];
    }
    for (int i = N - 1; i >= 0; i--) {
        float known = 0;
        for (int k = i + 1; k < N; k++) known += l[k][i] * x[k];
        x[i] = (x[i] - known) / l[i][i];
        solutions[i * count + system] = x[i];
    }
}
