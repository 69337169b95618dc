extern "C" __global__ void spmm(const int* __restrict__ starts, const int* __restrict__ columns,
                                const float* __restrict__ values, const float* __restrict__ dense,
                                float* __restrict__ out, int width, int rows) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int feature = i % width, row = i / width;
    if (row >= rows) return;
    float total = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++) total += values[k] * dense[columns[k] * width + feature];
    out[row * width + feature] = total;
}
