constexpr unsigned EMPTY = 0;

struct Entry {
    unsigned key, value;
};

__device__ unsigned hash(unsigned key) {
    unsigned mixed = key * 0x9e3779b1u;
    return mixed ^ (mixed >> 15);
}

__device__ unsigned lookup(const Entry* table, int capacity, unsigned key) {
    int slot = hash(key) % capacity;
    while (true) {
        if (table[slot].key == key) return table[slot].value;
        if (table[slot].key == EMPTY) return 0;
        slot = (slot + 1) % capacity;
    }
}

extern "C" __global__ void hash_lookup(const Entry* __restrict__ table, const unsigned* __restrict__ keys,
                                       unsigned* __restrict__ found, int capacity, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) found[i] = lookup(table, capacity, keys[i]);
}
