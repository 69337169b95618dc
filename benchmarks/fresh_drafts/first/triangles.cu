__device__ int in_common(const int* a, int a_length, const int* b, int b_length) {
    int i = 0, j = 0, count = 0;
    while (i < a_length && j < b_length) {
        if (a[i] < b[j]) {
            i++;
        } else if (a[i] > b[j]) {
            j++;
        } else {
            count++;
            i++;
            j++;
        }
    }
    return count;
}

extern "C" __global__ void triangles(const int* __restrict__ starts, const int* __restrict__ edges,
                                     int* __restrict__ counts, int n) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= n) return;
    const int* own = edges + starts[node];
    int degree = starts[node + 1] - starts[node], count = 0;
    for (int i = 0; i < degree; i++) {
        int other = own[i];
        count += in_common(own, degree, edges + starts[other], starts[other + 1] - starts[other]);
    }
    counts[node] = count;
}
