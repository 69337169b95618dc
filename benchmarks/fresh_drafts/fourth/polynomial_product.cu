extern "C" __global__ void polynomial_product(const unsigned* __restrict__ a, const unsigned* __restrict__ b,
                                              unsigned* __restrict__ product, unsigned modulus, int a_count,
                                              int b_count) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= a_count + b_count - 1) return;
    int first = max(k - (a_count - 1), 0), last = min(k, b_count - 1);
    unsigned long long sum = 0;
    for (int j = first; j <= last; j++) sum = (sum + (unsigned long long)a[k - j] * b[j]) % modulus;
    product[k] = sum;
}
