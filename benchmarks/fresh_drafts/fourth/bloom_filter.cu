#include <cstdint>

__device__ uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 32)) * 0x9e3779b97f4a7c15ull;
    return x ^ (x >> 29);
}

extern "C" __global__ void bloom_filter(const uint64_t* __restrict__ keys, const uint64_t* __restrict__ words,
                                        unsigned char* __restrict__ present, int probes, int n, int word_count) {
    uint64_t bits = (uint64_t)word_count * 64;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        uint64_t first = scramble(keys[i]), step = scramble(first) | 1;
        bool missing = false;
        for (int probe = 0; probe < probes; probe++) {
            uint64_t bit = (first + step * probe) % bits;
            if ((words[bit / 64] & (1ull << (bit % 64))) == 0) {
                missing = true;
                break;
            }
        }
        present[i] = !missing;
    }
}
