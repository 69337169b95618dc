extern "C" __global__ void keyword_search(const unsigned char* __restrict__ text, const int* __restrict__ starts,
                                          const unsigned short* __restrict__ moves,
                                          const unsigned char* __restrict__ accepting, int* __restrict__ ends,
                                          int lines) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= lines) return;
    const unsigned char* line = text + starts[i];
    int length = starts[i + 1] - starts[i];
    int state = 0, found = -1;
    for (int at = 0; at < length; at++) {
        state = moves[state * 256 + line[at]];
        if (accepting[state]) {
            found = at;
            break;
        }
    }
    ends[i] = found;
}
