extern "C" __global__ void fir(const float* __restrict__ x, const float* __restrict__ taps,
                               float* __restrict__ out, int count, int tap_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        int used = min(tap_count, count - i);
        for (int tap = 0; tap < used; tap++) out[i] += x[i + tap] * taps[tap];
    }
}
