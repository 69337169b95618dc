//! Rolls each ball down a unit table, among walls and round bumpers, and adds up its score.
use core::ops::{AddAssign, Mul, Sub};
use cuda_device::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vec2 {
    x: f32,
    y: f32,
}

impl Vec2 {
    fn dot(self, other: Vec2) -> f32 {
        self.x * other.x + self.y * other.y
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Vec2) {
        self.x += other.x;
        self.y += other.y;
    }
}

impl Sub for Vec2 {
    type Output = Vec2;

    fn sub(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32> for Vec2 {
    type Output = Vec2;

    fn mul(self, factor: f32) -> Vec2 {
        Vec2 { x: self.x * factor, y: self.y * factor }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Ball {
    position: Vec2,
    velocity: Vec2,
}

#[repr(C)]
pub struct Bumper {
    centre: Vec2,
    radius: f32,
    points: f32,
}

enum Contact {
    Free,
    Drain,
    Wall(Vec2),
    Bumper { normal: Vec2, points: f32 },
}

impl Ball {
    fn contact(&self, bumpers: &[Bumper]) -> Contact {
        let Vec2 { x, y } = self.position;
        if y < 0.0 {
            return Contact::Drain;
        }
        if x < 0.0 {
            return Contact::Wall(Vec2 { x: 1.0, y: 0.0 });
        }
        if x > 1.0 {
            return Contact::Wall(Vec2 { x: -1.0, y: 0.0 });
        }
        for bumper in bumpers {
            let apart = self.position - bumper.centre;
            let squared = apart.dot(apart);
            if squared < bumper.radius * bumper.radius {
                return Contact::Bumper { normal: apart * (1.0 / squared.sqrt()), points: bumper.points };
            }
        }
        Contact::Free
    }

    /// A ball that is on its way out already does not bounce again.
    fn bounce(&mut self, normal: Vec2, restitution: f32) -> bool {
        let inward = -self.velocity.dot(normal);
        if inward > 0.0 {
            self.velocity += normal * (inward * (1.0 + restitution));
        }
        inward > 0.0
    }
}

#[kernel]
pub fn pinball(
    balls: &mut [Ball],
    bumpers: &[Bumper],
    scores: &mut [f32],
    steps: u32,
    dt: f32,
    gravity: f32,
) {
    let i = grid::x();
    if i >= balls.len() {
        return;
    }
    let mut ball = balls[i];
    let mut score = 0.0;
    for _ in 0..steps {
        ball.velocity.y -= gravity * dt;
        ball.position += ball.velocity * dt;
        match ball.contact(bumpers) {
            Contact::Free => {}
            Contact::Drain => break,
            Contact::Wall(normal) => {
                ball.bounce(normal, 0.5);
            }
            Contact::Bumper { normal, points } => {
                if ball.bounce(normal, 0.9) {
                    score += points;
                }
            }
        }
    }
    balls[i] = ball;
    scores[i] = score;
}
