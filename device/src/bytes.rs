//! Instructions that treat a word as four bytes.

/// Dot products of four bytes with four bytes, or of two halves with the two low bytes, added to `c`.
pub mod dotprod {
    instructions! {
        (a: u32, b: u32, c: u32) -> u32 { dp4a_u32 = "dp4a.u32.u32" dp2a_u32 = "dp2a.lo.u32.u32" }
        (a: u32, b: u32, c: i32) -> i32 { dp4a_s32 = "dp4a.s32.s32" dp2a_s32 = "dp2a.lo.s32.s32" }
    }
}

/// Picks four of the eight bytes of `a` and `b`.
pub mod prmt {
    use crate::__intrinsics::instruction;

    instructions! {
        (a: u32, b: u32, selector: u32) -> u32 { prmt = "prmt.b32" prmt_f4e = "prmt.b32.f4e" prmt_b4e = "prmt.b32.b4e" }
    }

    functions! {
        fn prmt_rc8(a: u32, selector: u32) -> u32 = instruction::<_, _, "prmt.b32.rc8">((a, 0u32, selector));
        fn prmt_rc16(a: u32, selector: u32) -> u32 = instruction::<_, _, "prmt.b32.rc16">((a, 0u32, selector));
        fn prmt_ecl(a: u32, selector: u32) -> u32 = instruction::<_, _, "prmt.b32.ecl">((a, 0u32, selector));
        fn prmt_ecr(a: u32, selector: u32) -> u32 = instruction::<_, _, "prmt.b32.ecr">((a, 0u32, selector));
    }
}
