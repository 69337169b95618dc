//! Inline PTX, with every kind of operand.
use cuda_device::*;

fn shifted<const BITS: u32>(x: u32) -> u32 {
    let result;
    unsafe {
        ptx_asm!("shl.b32 %0, %1, %2;", out("=r") result, in("r") x, in("n") BITS + 1, options(register_only))
    };
    result
}

#[kernel]
pub fn operands(x: &[u32], mut out: DisjointSlice<[u64; 6]>) {
    const WIDTH: &[u8; 6] = b".wide\0";
    let source = &x[index_1d().get()];
    let (loaded, lane, square, half): (u32, u32, u64, u16);
    let (mut total, mut real) = (10u32, 0.5f32);
    unsafe {
        ptx_asm!("ld.u32 %0, [%1];", out("=r") loaded, in("l") source as *const u32, clobber("memory"));
        ptx_asm!("mov.u32 %0, %%laneid;", out("=r") lane); // not modelled
        ptx_asm!("mul%1.u32 %0, %2, %2;", out("=l") square, in("C") WIDTH, in("r") loaded, options(register_only));
        ptx_asm!(
            "{ add.u32 %0, %0, %3; cvt.u16.u32 %1, %3; bra $skip; add.f32 %2, %2, %2; $skip: add.f32 %2, %2, %4; }",
            inout("+r") total, out("=h") half, inout("+f") real, in("r") lane, in("f") 2.0f32,
        );
    }
    *out.get_mut(index_1d()).unwrap() =
        [lane as u64, square, total as u64, half as u64, (real * 2.0) as u64, shifted::<2>(lane) as u64];
}
