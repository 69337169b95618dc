//! What the compiler supplies. A call becomes the intrinsic of the same name, and its const
//! generics become the intrinsic's parameters. The bodies are never used.

macro_rules! declare {
    ($($(#[$doc:meta])* [$($qualifier:tt)*] $name:ident [$($generics:tt)*] $parameters:tt $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        #[inline(never)]
        #[allow(unused_variables)]
        pub $($qualifier)* fn $name<$($generics)*> $parameters $(-> $result)? {
            loop {}
        }
    )*};
}

type Name = &'static str;

// Marks, which the importer turns into attributes.
declare! {
    [] launch_fact[const KEY: Name](value: u64);
    [] launch_requires[const RELATION: Name]();
    /// 0 asks for full unrolling.
    [] unroll_hint[](factor: u32);
}

// Scoped atomics, which the importer turns into ops.
declare! {
    [unsafe] atomic_load[T, const ORDER: Name, const SCOPE: Name](place: *const T) -> T;
    [unsafe] atomic_store[T, const ORDER: Name, const SCOPE: Name](place: *mut T, value: T);
    [unsafe] atomic_rmw[T, const OP: Name, const ORDER: Name, const SCOPE: Name](place: *mut T, value: T) -> T;
    [unsafe] atomic_cmpxchg[T, const SUCCESS: Name, const FAILURE: Name, const SCOPE: Name](
        place: *mut T, expected: T, new: T
    ) -> (T, bool);
    [] atomic_fence[const ORDER: Name, const SCOPE: Name]();
}

// Rows of the intrinsic table.
declare! {
    [] special_register[const NAME: Name]() -> u32;
    [] dynamic_shared[const ALIGN: usize]() -> *mut u8;
    [] sync_threads[]();
    [] sync_warp[](mask: u32);
    [] active_mask[]() -> u32;
    /// `bounds` is PTX's packed segment mask and clamp.
    [] shuffle[const MODE: Name](mask: u32, value: u32, lane: u32, bounds: u32) -> u32;
    [] ballot[](mask: u32, predicate: bool) -> u32;
    [] vote[const KIND: Name](mask: u32, predicate: bool) -> bool;
    [] match_any[T](mask: u32, value: T) -> u32;
    [] warp_reduce[const OP: Name](mask: u32, value: u32) -> u32;
}
