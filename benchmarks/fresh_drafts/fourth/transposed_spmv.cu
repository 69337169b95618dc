extern "C" __global__ void transposed_spmv(const int* __restrict__ starts, const int* __restrict__ columns,
                                           const float* __restrict__ values, const float* __restrict__ x,
                                           float* __restrict__ y, int rows) {
    for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += gridDim.x * blockDim.x) {
        int start = starts[row], end = starts[row + 1];
        for (int k = start; k < end; k++) atomicAdd(&y[columns[k]], values[k] * x[row]);
    }
}
