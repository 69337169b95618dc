using u64 = unsigned long long;
using u128 = unsigned __int128;

struct Limbs {
    u64 limb[6];
};

__device__ __forceinline__ u64 multiply_add(u64 a, u64 b, u64 c, u64& carry) {
    u128 wide = u128(a) * b + c + carry;
    carry = wide >> 64;
    return wide;
}

__device__ __forceinline__ Limbs multiply(const Limbs& a, const Limbs& b) {
    constexpr u64 MODULUS[6] = {0xb9feffffffffaaab, 0x1eabfffeb153ffff, 0x6730d2a0f6b0f624,
                                0x64774b84f38512bf, 0x4b1ba7b6434bacd7, 0x1a0111ea397fe69a};
    constexpr u64 MINUS_INVERSE = 0x89f3fffcfffcfffd;
    Limbs sum = {}, smaller;
#pragma unroll
    for (int j = 0; j < 6; j++) {
        u64 product_carry = 0, carry = 0;
#pragma unroll
        for (int i = 0; i < 6; i++) sum.limb[i] = multiply_add(a.limb[i], b.limb[j], sum.limb[i], product_carry);
        u64 multiple = sum.limb[0] * MINUS_INVERSE;
        multiply_add(MODULUS[0], multiple, sum.limb[0], carry);
#pragma unroll
        for (int i = 1; i < 6; i++) sum.limb[i - 1] = multiply_add(MODULUS[i], multiple, sum.limb[i], carry);
        sum.limb[5] = product_carry + carry;
    }
    u64 borrow = 0;
#pragma unroll
    for (int i = 0; i < 6; i++) {
        u128 wide = u128(sum.limb[i]) - MODULUS[i] - borrow;
        smaller.limb[i] = wide;
        borrow = u64(wide >> 64) & 1;
    }
#pragma unroll
    for (int i = 0; i < 6; i++) sum.limb[i] = borrow ? sum.limb[i] : smaller.limb[i];
    return sum;
}

extern "C" __global__ void montgomery(const Limbs* __restrict__ a, const Limbs* __restrict__ b,
                                      Limbs* __restrict__ out, unsigned count, unsigned rounds) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        Limbs product = a[i], factor = b[i];
        for (unsigned round = 0; round < rounds; round++) product = multiply(product, factor);
        out[i] = product;
    }
}
