struct Pair {
    float x, y;
};

__device__ int wrap(int i, int side) {
    int rest = i % side;
    return rest < 0 ? rest + side : rest;
}

__device__ Pair velocity_at(const Pair* field, int side, float x, float y) {
    float left = floorf(x), top = floorf(y);
    float fx = x - left, fy = y - top;
    float u = 0, v = 0;
    for (int dy = 0; dy <= 1; dy++) {
        for (int dx = 0; dx <= 1; dx++) {
            int col = wrap((int)left + dx, side), row = wrap((int)top + dy, side);
            float wx = dx == 0 ? 1 - fx : fx, wy = dy == 0 ? 1 - fy : fy;
            Pair sample = field[row * side + col];
            u += wx * wy * sample.x;
            v += wx * wy * sample.y;
        }
    }
    return {u, v};
}

extern "C" __global__ void streamlines(const Pair* __restrict__ field, const Pair* __restrict__ seeds,
                                       Pair* __restrict__ paths, int side, int steps, float dt, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float x = seeds[i].x, y = seeds[i].y;
    for (int step = 0; step < steps; step++) {
        Pair velocity = velocity_at(field, side, x, y);
        x += velocity.x * dt;
        y += velocity.y * dt;
        paths[step * n + i] = {x, y};
    }
}
