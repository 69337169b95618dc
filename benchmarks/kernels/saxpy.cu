extern "C" __global__ void saxpy(float a, const float4* __restrict__ x, float4* __restrict__ y, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        float4 from = x[i], to = y[i];
        y[i] = make_float4(to.x + a * from.x, to.y + a * from.y, to.z + a * from.z, to.w + a * from.w);
    }
}
