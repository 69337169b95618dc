// Host code that is left aside is an error only where a kernel reaches it.
// RUN: mir-opt %s --verify-diagnostics=only-expected -o %t
use cuda_device::kernel;

fn main() { // expected-error {{`main` is host code}}
    cuda_core::initialize();
}

#[kernel]
pub fn calls_main() {
    main();
}

struct Tile<const N: usize>;

// On the host, this method comes before the trait's.
impl Tile<{ cuda_core::WARP }> {
    fn width(&self) -> u32 {
        32
    }
}

trait Wide {
    // expected-error @below {{a call of `width` may be meant for host code of that name, and not for this}}
    fn width(&self) -> u32 {
        1
    }
}

impl<const N: usize> Wide for Tile<N> {}

#[kernel]
pub fn calls_a_rival(x: &mut u32) {
    *x = Tile::<32>.width();
}
