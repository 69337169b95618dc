__device__ float3 plus(float3 a, float3 b, float times) {
    return make_float3(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}

__device__ float length(float3 a) { return sqrtf(a.x * a.x + a.y * a.y + a.z * a.z); }

extern "C" __global__ void cloth(const float3* __restrict__ positions, float3* __restrict__ velocities, int side,
                                 float stiffness, float dt) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= side || row >= side) return;
    int here = row * side + col;
    float3 force = make_float3(0.0f, 0.0f, -9.8f);
    for (int down = -1; down <= 1; down++) {
        for (int across = -1; across <= 1; across++) {
            if (down == 0 && across == 0) continue;
            int r = row + down, c = col + across;
            if (r < 0 || r >= side || c < 0 || c >= side) continue;
            float3 spring = plus(positions[r * side + c], positions[here], -1.0f);
            float rest = sqrtf((float)(down * down + across * across));
            force = plus(force, spring, stiffness * (1.0f - rest / length(spring)));
        }
    }
    velocities[here] = plus(velocities[here], force, dt);
}
