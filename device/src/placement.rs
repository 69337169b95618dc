//! Markers that decide where a static lives: the importer looks for them among its fields.

pub struct InShared;
pub struct InConstant;

/// `[<Align<N> as Aligned>::Unit; 0]` has alignment `N`, or 1 if `N` is not a supported power of two.
pub struct Align<const BYTES: usize>;

pub trait Aligned {
    type Unit;
}

// Specialisation spares users' generic code a `where` clause.
impl<const BYTES: usize> Aligned for Align<BYTES> {
    default type Unit = u8;
}

macro_rules! alignments {
    ($($name:ident $bytes:literal)*) => {$(
        #[repr(align($bytes))]
        pub struct $name;

        impl Aligned for Align<$bytes> {
            type Unit = $name;
        }
    )*};
}

alignments!(A2 2 A4 4 A8 8 A16 16 A32 32 A64 64 A128 128 A256 256 A512 512 A1024 1024 A2048 2048 A4096 4096);

pub const fn check_alignment(bytes: usize) {
    assert!(
        bytes == 0 || bytes.is_power_of_two() && bytes <= 4096,
        "expected an alignment that is a power of two up to 4096"
    );
}
