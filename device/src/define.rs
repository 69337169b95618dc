//! Short ways to define the library's many one-line functions.

/// `fn name(parameters) -> result = expression;`, public and always inlined. It may be `unsafe`.
macro_rules! functions {
    () => {};
    ($(#[$doc:meta])* fn $name:ident $parameters:tt $(-> $result:ty)? = $body:expr; $($rest:tt)*) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name $parameters $(-> $result)? {
            $body
        }
        functions!($($rest)*);
    };
    ($(#[$doc:meta])* unsafe fn $name:ident $parameters:tt $(-> $result:ty)? = $body:expr; $($rest:tt)*) => {
        $(#[$doc])*
        #[inline(always)]
        #[allow(unused_unsafe)]
        pub unsafe fn $name $parameters $(-> $result)? {
            unsafe { $body }
        }
        functions!($($rest)*);
    };
}

macro_rules! special_registers {
    ($($(#[$doc:meta])* $name:ident = $register:literal;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("PTX's `%", $register, "`.")]
        #[inline(always)]
        pub fn $name() -> u32 {
            $crate::__intrinsics::special_register::<u32, $register>()
        }
    )*};
}

/// Functions that are one arithmetic instruction each. The name spells the opcode, unless `= "opcode"` follows.
macro_rules! instructions {
    ($($parameters:tt -> $result:ty { $($name:ident $(= $opcode:literal)?)* })*) => {$($(
        instructions!(@one $name $parameters $result, [$($opcode)?]);
    )*)*};
    (@one $name:ident $parameters:tt $result:ty, []) => {
        instructions!(@one $name $parameters $result, [cuda_macros::__opcode!($name)]);
    };
    (@one $name:ident ($($parameter:ident: $type:ty),*) $result:ty, [$($opcode:tt)+]) => {
        #[doc = concat!("PTX's `", $($opcode)+, "`.")]
        #[inline(always)]
        pub fn $name($($parameter: $type),*) -> $result {
            $crate::__intrinsics::instruction::<_, _, { $($opcode)+ }>(($($parameter,)*))
        }
    };
}

/// Calls `$wait::<N>()` for a count that PTX wants as an immediate. Leaving fewer groups pending is always right.
macro_rules! with_pending {
    ($count:expr, $wait:ident $(, $parameter:literal)?) => {
        match $count {
            0 => $wait::<0 $(, $parameter)?>(),
            1 => $wait::<1 $(, $parameter)?>(),
            2 => $wait::<2 $(, $parameter)?>(),
            3 => $wait::<3 $(, $parameter)?>(),
            4 => $wait::<4 $(, $parameter)?>(),
            5 => $wait::<5 $(, $parameter)?>(),
            6 => $wait::<6 $(, $parameter)?>(),
            _ => $wait::<7 $(, $parameter)?>(),
        }
    };
}
