__device__ double dot(const double* a, const double* b, int dim) {
    double sum = 0;
    for (int k = 0; k < dim; k++) sum += a[k] * b[k];
    return sum;
}

extern "C" __global__ void gram_schmidt(double* __restrict__ sets, int vectors, int dim, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    double* set = sets + i * vectors * dim;
    for (int v = 0; v < vectors; v++) {
        double* current = set + v * dim;
        for (int e = 0; e < v; e++) {
            const double* earlier = set + e * dim;
            double overlap = dot(current, earlier, dim);
            for (int k = 0; k < dim; k++) current[k] -= overlap * earlier[k];
        }
        double length = sqrt(dot(current, current, dim));
        for (int k = 0; k < dim; k++) current[k] /= length;
    }
}
