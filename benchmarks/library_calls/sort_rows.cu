constexpr int LENGTH = 25;

extern "C" __global__ void sort_rows(unsigned* __restrict__ rows, int count) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= count) return;
    unsigned values[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        unsigned value = rows[row * LENGTH + i];
        int place = i;
        for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
        values[place] = value;
    }
    for (int i = 0; i < LENGTH; i++) rows[row * LENGTH + i] = values[i];
}
