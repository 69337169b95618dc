// One pixel of a scene of spheres and a floor, with shadows and recursive reflections.
use core::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Default)]
struct Vec3 {
    x: f32,
    y: f32,
    z: f32,
}

const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Add for Vec3 {
    type Output = Vec3;
    fn add(self, o: Vec3) -> Vec3 {
        vec3(self.x + o.x, self.y + o.y, self.z + o.z)
    }
}

impl Sub for Vec3 {
    type Output = Vec3;
    fn sub(self, o: Vec3) -> Vec3 {
        self + o * -1.0
    }
}

impl Mul<f32> for Vec3 {
    type Output = Vec3;
    fn mul(self, k: f32) -> Vec3 {
        vec3(self.x * k, self.y * k, self.z * k)
    }
}

impl Vec3 {
    fn dot(self, o: Vec3) -> f32 {
        self.x * o.x + self.y * o.y + self.z * o.z
    }

    fn unit(self) -> Vec3 {
        self * self.dot(self).sqrt().recip()
    }
}

enum Shape {
    Sphere { centre: Vec3, radius: f32 },
    Floor(f32),
}

static SCENE: [(Shape, Vec3); 3] = [
    (Shape::Sphere { centre: vec3(-0.8, 0.0, 4.0), radius: 1.0 }, vec3(0.9, 0.2, 0.1)),
    (Shape::Sphere { centre: vec3(1.1, 0.3, 3.5), radius: 0.7 }, vec3(0.1, 0.4, 0.9)),
    (Shape::Floor(-1.0), vec3(0.5, 0.5, 0.5)),
];

fn hit(shape: &Shape, from: Vec3, ray: Vec3) -> Option<(f32, Vec3)> {
    let (t, normal) = match *shape {
        Shape::Floor(height) => ((height - from.y) / ray.y, vec3(0.0, 1.0, 0.0)),
        Shape::Sphere { centre, radius } => {
            let to = centre - from;
            let along = to.dot(ray);
            let t = along - (along * along - to.dot(to) + radius * radius).sqrt();
            (t, (ray * t - to).unit())
        }
    };
    (1e-3..1e3).contains(&t).then_some((t, normal))
}

fn trace(from: Vec3, ray: Vec3, depth: u8) -> Vec3 {
    let hits = SCENE.iter().filter_map(|(shape, colour)| Some((hit(shape, from, ray)?, *colour)));
    let Some(((t, normal), colour)) = hits.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) else {
        return vec3(0.2, 0.3, ray.y.abs());
    };
    let (point, sun) = (from + ray * t, vec3(1.0, 2.0, -1.0).unit());
    let lit = SCENE.iter().all(|(shape, _)| hit(shape, point, sun).is_none());
    let direct = if lit { colour * normal.dot(sun).max(0.0) } else { Vec3::default() };
    match depth.checked_sub(1) {
        Some(left) => direct + trace(point, ray - normal * (2.0 * ray.dot(normal)), left) * 0.4,
        None => direct,
    }
}

pub fn case(x: u64) -> u64 {
    let r = mix(1, x);
    let ray = vec3(r as i8 as f32 / 250.0, (r >> 8) as i8 as f32 / 350.0, 1.0).unit();
    let Vec3 { x, y, z } = trace(Vec3::default(), ray, 3);
    [x, y, z].iter().fold(0, |h, c| mix(h, c.to_bits().into()))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
