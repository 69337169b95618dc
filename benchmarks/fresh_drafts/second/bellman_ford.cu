constexpr unsigned UNREACHED = 0xffffffffu;

struct Edge {
    int from;
    unsigned length;
};

extern "C" __global__ void bellman_ford(const int* __restrict__ starts, const Edge* __restrict__ edges,
                                        const unsigned* __restrict__ distances, unsigned* __restrict__ improved,
                                        int* __restrict__ parents, int n) {
    int node = blockIdx.x * blockDim.x + threadIdx.x;
    if (node >= n) return;
    unsigned best = distances[node];
    int parent = -1;
    for (int at = starts[node]; at < starts[node + 1]; at++) {
        Edge edge = edges[at];
        unsigned so_far = distances[edge.from];
        if (so_far != UNREACHED && so_far + edge.length < best) {
            best = so_far + edge.length;
            parent = edge.from;
        }
    }
    improved[node] = best;
    if (parent >= 0) parents[node] = parent;
}
