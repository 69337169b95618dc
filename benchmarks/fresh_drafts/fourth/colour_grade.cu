struct Colour {
    float r, g, b;
};

__device__ Colour operator+(Colour x, Colour y) { return {x.r + y.r, x.g + y.g, x.b + y.b}; }
__device__ Colour operator*(Colour x, float factor) { return {x.r * factor, x.g * factor, x.b * factor}; }
__device__ Colour mix(Colour from, Colour to, float t) { return from * (1 - t) + to * t; }

// The sample below a value, and how far the value is on the way to the next.
__device__ int locate(float value, int side, float& fraction) {
    float scaled = fminf(fmaxf(value, 0.0f), 1.0f) * (side - 1);
    int below = min((int)scaled, side - 2);
    fraction = scaled - below;
    return below;
}

extern "C" __global__ void colour_grade(const Colour* __restrict__ pixels, const Colour* __restrict__ cube,
                                        Colour* __restrict__ out, int side, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Colour pixel = pixels[i];
    float tr, tg, tb;
    int r = locate(pixel.r, side, tr), g = locate(pixel.g, side, tg), b = locate(pixel.b, side, tb);
    auto line = [&](int r, int g) {
        int at = (r * side + g) * side + b;
        return mix(cube[at], cube[at + 1], tb);
    };
    auto plane = [&](int r) { return mix(line(r, g), line(r, g + 1), tg); };
    out[i] = mix(plane(r), plane(r + 1), tr);
}
