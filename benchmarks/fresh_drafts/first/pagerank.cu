extern "C" __global__ void pagerank(const int* __restrict__ starts, const int* __restrict__ sources,
                                    const int* __restrict__ out_degree, const float* __restrict__ rank,
                                    float* __restrict__ next, float damping, int pages) {
    int page = blockIdx.x * blockDim.x + threadIdx.x;
    if (page >= pages) return;
    float gathered = 0;
    for (int link = starts[page]; link < starts[page + 1]; link++) {
        int source = sources[link];
        gathered += rank[source] / out_degree[source];
    }
    next[page] = (1.0f - damping) / pages + damping * gathered;
}
