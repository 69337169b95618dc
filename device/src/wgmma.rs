//! Matrix products that four warps start together and that read shared memory directly. They need `sm_90a`.
//!
//! Call `wgmma_fence`, the products, `wgmma_commit_group`, then `wgmma_wait_group::<0>`. The accumulator
//! must not be touched in between.

use crate::__intrinsics::shared_address;
use crate::ptx_asm;

/// One thread's part of a 64 by 64 result.
pub type Acc64x64 = [[f32; 8]; 4];

pub const fn zero_accumulator() -> Acc64x64 {
    [[0.0; 8]; 4]
}

functions! {
    fn wgmma_fence() = unsafe { ptx_asm!("wgmma.fence.sync.aligned;", clobber("memory"), options(needs = "sm_90a")) };
    fn wgmma_commit_group() =
        unsafe { ptx_asm!("wgmma.commit_group.sync.aligned;", clobber("memory"), options(needs = "sm_90a")) };

    /// Describes a tile with the 32-byte swizzle, whose groups of eight rows lie 128 bytes apart.
    unsafe fn make_smem_desc(tile: *const u8) -> u64 = make_smem_desc_custom(tile, 128, 128, false) | 3 << 62;
    /// Describes a tile by PTX's leading and stride offsets, in bytes.
    unsafe fn make_smem_desc_custom(tile: *const u8, leading: u32, stride: u32, swizzle_128b: bool) -> u64 =
        field(shared_address(tile)) | field(leading) << 16 | field(stride) << 32 | (swizzle_128b as u64) << 62;
}

#[inline(always)]
fn field(bytes: u32) -> u64 {
    (bytes >> 4 & 0x3fff) as u64
}

/// Waits until at most `N` groups of products are unfinished.
#[inline(always)]
pub fn wgmma_wait_group<const N: u32>() {
    unsafe {
        ptx_asm!("wgmma.wait_group.sync.aligned %0;", in("n") N, clobber("memory"), options(needs = "sm_90a"))
    }
}

macro_rules! products {
    ($($name:ident $opcode:literal $options:literal;)*) => {
        $(products!(@one $name $opcode $options [0 1 2 3] [0 1 2 3 4 5 6 7]);)*
    };
    (@one $name:ident $opcode:literal $options:literal [$($row:literal)*] $columns:tt) => {
        products!(@rows $name $opcode $options $($row $columns)*);
    };
    (@rows $name:ident $opcode:literal $options:literal $($row:literal [$($column:literal)*])*) => {functions! {
        /// Starts adding A times B to `acc`. In both tiles K runs fastest.
        unsafe fn $name(acc: &mut Acc64x64, a: u64, b: u64) = ptx_asm!(
            concat!(
                "wgmma.mma_async.sync.aligned.", $opcode,
                " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, ",
                "%20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, %32, %33, ", $options, ";"
            ),
            $($(inout("+f") acc[$row][$column],)*)* in("l") a, in("l") b,
            clobber("memory"), options(needs = "sm_90a"),
        );
    }};
}

products! {
    wgmma_mma_m64n64k16_f32_bf16 "m64n64k16.f32.bf16.bf16" "1, 1, 1, 0, 0";
    wgmma_mma_m64n64k16_f32_f16 "m64n64k16.f32.f16.f16" "1, 1, 1, 0, 0";
    wgmma_mma_m64n64k8_f32_tf32 "m64n64k8.f32.tf32.tf32" "1, 1, 1";
}
