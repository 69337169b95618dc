__device__ int find(const unsigned* keys, int count, unsigned wanted) {
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (keys[middle] == wanted) return middle;
        if (keys[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return -1;
}

extern "C" __global__ void binary_search(const unsigned* __restrict__ keys, const unsigned* __restrict__ queries,
                                         int* __restrict__ positions, int key_count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) positions[i] = find(keys, key_count, queries[i]);
}
