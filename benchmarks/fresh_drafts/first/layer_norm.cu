constexpr int THREADS = 256;

__device__ float block_sum(float own) {
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    partial[t] = own;
    __syncthreads();
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride) partial[t] += partial[t + stride];
        __syncthreads();
    }
    float total = partial[0];
    __syncthreads();
    return total;
}

extern "C" __global__ void layer_norm(const float* __restrict__ x, const float* __restrict__ gain,
                                      const float* __restrict__ bias, float* __restrict__ y, int width) {
    int start = blockIdx.x * width;
    const float* row = x + start;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < width; i += THREADS) sum += row[i];
    float mean = block_sum(sum) / width;
    for (int i = threadIdx.x; i < width; i += THREADS) squares += (row[i] - mean) * (row[i] - mean);
    float scale = 1.0f / sqrtf(block_sum(squares) / width + 1e-5f);
    for (int i = threadIdx.x; i < width; i += THREADS) y[start + i] = (row[i] - mean) * scale * gain[i] + bias[i];
}
