extern "C" __global__ void embedding_bag(const int* __restrict__ tokens, const float* __restrict__ table,
                                         float* __restrict__ out, int bags, int longest, int dim) {
    int feature = blockIdx.x * blockDim.x + threadIdx.x, bag = blockIdx.y * blockDim.y + threadIdx.y;
    if (feature >= dim || bag >= bags) return;
    float sum = 0;
    int count = 0;
    for (; count < longest; count++) {
        int token = tokens[bag * longest + count];
        if (token < 0) break;
        sum += table[token * dim + feature];
    }
    out[bag * dim + feature] = count == 0 ? 0.0f : sum / count;
}
