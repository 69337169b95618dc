extern "C" __global__ void sum_fields(const unsigned char* __restrict__ text, const int* __restrict__ starts,
                                      unsigned* __restrict__ sums, int n) {
    int line = blockIdx.x * blockDim.x + threadIdx.x;
    if (line >= n) return;
    int at = starts[line], end = starts[line + 1];
    unsigned total = 0;
    while (at < end) {
        unsigned number = 0;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            number = number * 10 + (text[at] - '0');
            at++;
        }
        total += number;
        at++;
    }
    sums[line] = total;
}
