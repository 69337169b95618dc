//! Points of G1 and G2.
use crate::field::Field;

/// A projective point. Scaling all three coordinates changes nothing, and Montgomery form is such a
/// scaling, so the host reads and writes plain integers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Point<F> {
    x: F,
    y: F,
    z: F,
}

fn triple<F: Field>(value: F) -> F {
    value + value + value
}

fn times_3b<F: Field>(value: F) -> F {
    let twice = value + value;
    triple(twice + twice).twist()
}

impl<F: Field> Point<F> {
    pub const IDENTITY: Self = Point { x: F::ZERO, y: F::NONZERO, z: F::ZERO };

    /// The complete addition law of Renes, Costello and Batina: it needs no case for doubling or the identity.
    #[inline(never)]
    pub fn plus(&self, other: &Self) -> Self {
        let (xx, yy, zz) = (self.x * other.x, self.y * other.y, self.z * other.z);
        let xy = (self.x + self.y) * (other.x + other.y) - xx - yy;
        let yz = (self.y + self.z) * (other.y + other.z) - yy - zz;
        let xz = times_3b((self.x + self.z) * (other.x + other.z) - xx - zz);
        let (xx, zz) = (triple(xx), times_3b(zz));
        let (above, below) = (yy + zz, yy - zz);
        Point { x: xy * below - yz * xz, y: above * below + xx * xz, z: yz * above + xx * xy }
    }
}
