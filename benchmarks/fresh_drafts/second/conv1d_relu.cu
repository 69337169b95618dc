extern "C" __global__ void conv1d_relu(const float* __restrict__ input, const float* __restrict__ weights,
                                       const float* __restrict__ bias, float* __restrict__ output, int channels,
                                       int length, int taps, int filters) {
    int t = blockIdx.x * blockDim.x + threadIdx.x, filter = blockIdx.y * blockDim.y + threadIdx.y;
    int out_length = length - taps + 1;
    if (t >= out_length || filter >= filters) return;
    float acc = bias[filter];
    for (int channel = 0; channel < channels; channel++) {
        const float* w = weights + (filter * channels + channel) * taps;
        for (int k = 0; k < taps; k++) acc += w[k] * input[channel * length + t + k];
    }
    output[filter * out_length + t] = fmaxf(acc, 0.0f);
}
