extern "C" __global__ void recurrence_gradient(const float* __restrict__ gates, const float* __restrict__ states,
                                               const float* __restrict__ d_states, float* __restrict__ d_gates,
                                               float* __restrict__ d_inputs, int batch, int steps, int channels) {
    int c = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
    if (c >= channels || b >= batch) return;
    float from_later = 0;
    for (int t = steps - 1; t >= 0; t--) {
        int at = (b * steps + t) * channels + c;
        float gradient = d_states[at] + from_later;
        float previous = t > 0 ? states[at - channels] : 0.0f;
        d_gates[at] = gradient * previous;
        d_inputs[at] = gradient;
        from_later = gradient * gates[at];
    }
}
