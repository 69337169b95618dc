struct Vec2 {
    float x, y;
};

__device__ float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
__device__ void operator+=(Vec2& a, Vec2 b) { a = {a.x + b.x, a.y + b.y}; }
__device__ Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ Vec2 operator*(Vec2 a, float factor) { return {a.x * factor, a.y * factor}; }

struct Ball {
    Vec2 position, velocity;
};

struct Bumper {
    Vec2 centre;
    float radius, points;
};

enum Kind { FREE, DRAIN, WALL, BUMPER };

struct Contact {
    Kind kind;
    Vec2 normal;
    float points;
};

__device__ Contact contact_of(const Ball& ball, const Bumper* bumpers, int count) {
    if (ball.position.y < 0) return {DRAIN};
    if (ball.position.x < 0) return {WALL, {1, 0}};
    if (ball.position.x > 1) return {WALL, {-1, 0}};
    for (int k = 0; k < count; k++) {
        const Bumper& bumper = bumpers[k];
        Vec2 apart = ball.position - bumper.centre;
        float squared = dot(apart, apart);
        if (squared < bumper.radius * bumper.radius) return {BUMPER, apart * (1 / sqrtf(squared)), bumper.points};
    }
    return {FREE};
}

// A ball that is on its way out already does not bounce again.
__device__ bool bounce(Ball& ball, Vec2 normal, float restitution) {
    float inward = -dot(ball.velocity, normal);
    if (inward > 0) ball.velocity += normal * (inward * (1 + restitution));
    return inward > 0;
}

extern "C" __global__ void pinball(Ball* __restrict__ balls, const Bumper* __restrict__ bumpers,
                                   float* __restrict__ scores, int steps, float dt, float gravity, int n,
                                   int bumper_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Ball ball = balls[i];
    float score = 0;
    for (int step = 0; step < steps; step++) {
        ball.velocity.y -= gravity * dt;
        ball.position += ball.velocity * dt;
        Contact contact = contact_of(ball, bumpers, bumper_count);
        if (contact.kind == DRAIN) break;
        if (contact.kind == WALL) bounce(ball, contact.normal, 0.5f);
        else if (contact.kind == BUMPER && bounce(ball, contact.normal, 0.9f)) score += contact.points;
    }
    balls[i] = ball;
    scores[i] = score;
}
