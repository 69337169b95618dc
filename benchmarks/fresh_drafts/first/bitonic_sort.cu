constexpr int RUN = 512;

extern "C" __global__ void bitonic_sort(unsigned* __restrict__ keys, int n) {
    __shared__ unsigned run[RUN];
    int t = threadIdx.x, at = blockIdx.x * RUN + t;
    run[t] = at < n ? keys[at] : 0xffffffffu;
    __syncthreads();
    for (int size = 2; size <= RUN; size *= 2) {
        for (int gap = size / 2; gap > 0; gap /= 2) {
            int partner = t ^ gap;
            if (partner > t) {
                unsigned a = run[t], b = run[partner];
                bool ascending = (t & size) == 0;
                if ((a > b) == ascending) {
                    run[t] = b;
                    run[partner] = a;
                }
            }
            __syncthreads();
        }
    }
    if (at < n) keys[at] = run[t];
}
