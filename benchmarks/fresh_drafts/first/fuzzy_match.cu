extern "C" __global__ void fuzzy_match(const unsigned char* __restrict__ text, const int* __restrict__ starts,
                                       const unsigned char* __restrict__ pattern, int* __restrict__ counts,
                                       int allowed, int pattern_length, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int end = starts[i + 1], count = 0;
    for (int at = starts[i]; at + pattern_length <= end; at++) {
        int different = 0;
        for (int k = 0; k < pattern_length; k++) different += text[at + k] != pattern[k];
        if (different <= allowed) count++;
    }
    counts[i] = count;
}
