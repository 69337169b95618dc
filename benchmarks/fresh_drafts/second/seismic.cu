constexpr int HALO = 4;
__constant__ float WEIGHTS[HALO + 1] = {-205.0f / 72, 8.0f / 5, -1.0f / 5, 8.0f / 315, -1.0f / 560};

extern "C" __global__ void seismic(const float* __restrict__ current, const float* __restrict__ speed,
                                   float* __restrict__ other, int nx, int ny) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < HALO || x >= nx - HALO || y < HALO || y >= ny - HALO) return;
    int i = y * nx + x;
    float laplacian = 2.0f * WEIGHTS[0] * current[i];
    for (int r = 1; r <= HALO; r++) {
        laplacian += WEIGHTS[r] * (current[i - r] + current[i + r] + current[i - r * nx] + current[i + r * nx]);
    }
    other[i] = 2.0f * current[i] - other[i] + speed[i] * speed[i] * laplacian;
}
