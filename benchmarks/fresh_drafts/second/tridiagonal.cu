extern "C" __global__ void tridiagonal(const float* __restrict__ below, const float* __restrict__ diagonal,
                                       float* __restrict__ above, float* __restrict__ x, int size, int systems) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= systems) return;
    above[s] /= diagonal[s];
    x[s] /= diagonal[s];
    for (int row = 1; row < size; row++) {
        int here = row * systems + s, before = here - systems;
        float pivot = diagonal[here] - below[here] * above[before];
        above[here] /= pivot;
        x[here] = (x[here] - below[here] * x[before]) / pivot;
    }
    for (int row = size - 2; row >= 0; row--) {
        int here = row * systems + s;
        x[here] -= above[here] * x[here + systems];
    }
}
