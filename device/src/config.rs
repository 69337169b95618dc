//! Types that describe a kernel's tuning choices at compile time. None has a value at run time.

use core::marker::PhantomData;

pub trait Shape: 'static {
    const RANK: u8;
    /// Axes past the rank are 1.
    const EXTENTS: [usize; 3];
    /// `None` on overflow.
    const ELEMENTS: Option<usize> = match Self::EXTENTS[0].checked_mul(Self::EXTENTS[1]) {
        Some(area) => area.checked_mul(Self::EXTENTS[2]),
        None => None,
    };
}

macro_rules! shapes {
    ($($shape:ident<$($axis:ident),*> $rank:literal $extents:expr;)*) => {$(
        pub enum $shape<$(const $axis: usize),*> {}

        impl<$(const $axis: usize),*> $shape<$($axis),*> {
            $(pub const $axis: usize = $axis;)*
        }

        impl<$(const $axis: usize),*> Shape for $shape<$($axis),*> {
            const RANK: u8 = $rank;
            const EXTENTS: [usize; 3] = $extents;
        }
    )*};
}

shapes! {
    Shape1<D0> 1 [D0, 1, 1];
    Shape2<D0, D1> 2 [D0, D1, 1];
    Shape3<D0, D1, D2> 3 [D0, D1, D2];
}

macro_rules! choices {
    ($($kind:ident: $($choice:ident)*;)*) => {$(
        pub trait $kind: 'static {}
        $(
            pub enum $choice {}
            impl $kind for $choice {}
        )*
    )*};
}

choices! {
    Layout: RowMajor ColumnMajor;
    MemorySpace: Global Shared Register TensorMemory;
    Scope: Thread Warp WarpGroup Block Cluster;
    AtomKind: ;
}

macro_rules! descriptions {
    ($($(#[$doc:meta])* $name:ident $specification:ident { $($parameter:ident $part:ident: $bound:ident),* })*) => {$(
        $(#[$doc])*
        pub struct $name<$($parameter: $bound),*>(PhantomData<fn() -> ($($parameter,)*)>);

        pub trait $specification: 'static {
            $(type $part: $bound;)*
        }

        impl<$($parameter: $bound),*> $specification for $name<$($parameter),*> {
            $(type $part = $parameter;)*
        }
    )*};
}

descriptions! {
    /// A block of data, and the threads that hold it.
    Tile TileSpec { S Shape: Shape, L Layout: Layout, M MemorySpace: MemorySpace, Q Scope: Scope }
    /// One hardware operation, and the threads that make it.
    Atom AtomSpec { K Kind: AtomKind, S Shape: Shape, Q Scope: Scope }
}

/// A name for a policy that stays the same from build to build.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolicyId(u64, u64);

impl PolicyId {
    pub const fn new(namespace: u64, value: u64) -> Self {
        Self(namespace, value)
    }

    pub const fn namespace(self) -> u64 {
        self.0
    }

    pub const fn value(self) -> u64 {
        self.1
    }
}

/// One set of tuning choices.
pub trait Policy: 'static {
    const ID: PolicyId;
}
