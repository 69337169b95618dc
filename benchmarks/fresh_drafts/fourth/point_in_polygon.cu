struct Point {
    float x, y;
};

// A ray from inside crosses the outline an odd number of times.
__device__ bool holds(const Point* outline, int count, Point p) {
    int crossings = 0;
    for (int k = 0; k + 1 < count; k++) {
        Point a = outline[k], b = outline[k + 1];
        if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (b.x - a.x) * (p.y - a.y) / (b.y - a.y)) crossings++;
    }
    return crossings % 2 == 1;
}

extern "C" __global__ void point_in_polygon(const Point* __restrict__ points, const Point* __restrict__ corners,
                                            const int* __restrict__ starts, int* __restrict__ owners, int n,
                                            int polygons) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Point point = points[i];
    int owner = -1;
    for (int polygon = 0; polygon < polygons; polygon++) {
        if (holds(corners + starts[polygon], starts[polygon + 1] - starts[polygon], point)) {
            owner = polygon;
            break;
        }
    }
    owners[i] = owner;
}
