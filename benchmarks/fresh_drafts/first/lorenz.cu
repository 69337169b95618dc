struct Point {
    double x, y, z;
};

__device__ Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

__device__ Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }

__device__ Point slope(Point p) {
    return {10.0 * (p.y - p.x), p.x * (28.0 - p.z) - p.y, p.x * p.y - 8.0 / 3.0 * p.z};
}

extern "C" __global__ void lorenz(Point* __restrict__ points, float time_step, int steps, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double dt = time_step;
    Point p = points[i];
    for (int step = 0; step < steps; step++) {
        Point k1 = slope(p);
        Point k2 = slope(p + k1 * (dt / 2.0));
        Point k3 = slope(p + k2 * (dt / 2.0));
        Point k4 = slope(p + k3 * dt);
        p = p + (k1 + k2 * 2.0 + k3 * 2.0 + k4) * (dt / 6.0);
    }
    points[i] = p;
}
