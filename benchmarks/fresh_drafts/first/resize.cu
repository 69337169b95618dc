__device__ float3 mix(float3 a, float3 b, float t) {
    return make_float3(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z));
}

extern "C" __global__ void resize(const float3* __restrict__ source, float3* __restrict__ target, int source_width,
                                  int source_height, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sx = x * ((float)source_width / width), sy = y * ((float)source_height / height);
    int left = (int)sx, top = (int)sy;
    int right = min(left + 1, source_width - 1), bottom = min(top + 1, source_height - 1);
    float3 upper = mix(source[top * source_width + left], source[top * source_width + right], sx - left);
    float3 lower = mix(source[bottom * source_width + left], source[bottom * source_width + right], sx - left);
    target[y * width + x] = mix(upper, lower, sy - top);
}
