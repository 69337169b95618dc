//! Maps each colour through a cube of samples, with trilinear interpolation.
use core::ops::{Add, Mul};
use cuda_device::prelude::*;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Colour {
    r: f32,
    g: f32,
    b: f32,
}

impl Add for Colour {
    type Output = Colour;

    fn add(self, other: Colour) -> Colour {
        Colour { r: self.r + other.r, g: self.g + other.g, b: self.b + other.b }
    }
}

impl Mul<f32> for Colour {
    type Output = Colour;

    fn mul(self, factor: f32) -> Colour {
        Colour { r: self.r * factor, g: self.g * factor, b: self.b * factor }
    }
}

fn mix(from: Colour, to: Colour, t: f32) -> Colour {
    from * (1.0 - t) + to * t
}

/// The sample below a value, and how far the value is on the way to the next.
fn locate(value: f32, side: usize) -> (usize, f32) {
    let scaled = value.clamp(0.0, 1.0) * (side - 1) as f32;
    let below = (scaled as usize).min(side - 2);
    (below, scaled - below as f32)
}

#[kernel]
pub fn colour_grade(pixels: &[Colour], cube: &[Colour], mut out: DisjointSlice<Colour>, side: usize) {
    let Some((graded, index)) = out.get_mut_indexed() else { return };
    let pixel = pixels[index.get()];
    let [(r, tr), (g, tg), (b, tb)] = [pixel.r, pixel.g, pixel.b].map(|value| locate(value, side));
    let line = |r: usize, g: usize| {
        let at = (r * side + g) * side + b;
        mix(cube[at], cube[at + 1], tb)
    };
    let plane = |r: usize| mix(line(r, g), line(r, g + 1), tg);
    *graded = mix(plane(r), plane(r + 1), tr);
}
