//! What `gpu_printf!` expands to. Every argument travels as 64 bits.

/// A value that `gpu_printf!` can print.
pub trait GpuPrintfArg: Copy {
    /// How C prints it by default: a conversion of a number or an address, such as `lld`, without its `%`.
    const CONVERSION: &'static str;
    fn widened(self) -> u64;
}

pub trait Integer: GpuPrintfArg {}
pub trait Real: GpuPrintfArg {}

macro_rules! printable {
    ($($kind:ident $conversion:literal |$value:ident| $widened:expr => $($type:ty)*;)*) => {$($(
        impl $kind for $type {}

        impl GpuPrintfArg for $type {
            const CONVERSION: &'static str = $conversion;

            #[inline(always)]
            fn widened(self) -> u64 {
                let $value = self;
                $widened
            }
        }
    )*)*};
}

printable! {
    Integer "lld" |value| value as u64 => i8 i16 i32 i64 isize;
    Integer "llu" |value| value as u64 => u8 u16 u32 u64 usize bool;
    Real "f" |value| (value as f64).to_bits() => f16 f32 f64;
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T> Integer for $pointer {}

        impl<T> GpuPrintfArg for $pointer {
            const CONVERSION: &'static str = "p";

            #[inline(always)]
            fn widened(self) -> u64 {
                self.addr() as u64
            }
        }
    )*};
}

pointers!(*const T, *mut T);

#[inline(always)]
pub fn any<T: GpuPrintfArg>(value: T) -> Chosen<T, true> {
    Chosen(value)
}

#[inline(always)]
pub fn real<T: Real>(value: T) -> Chosen<T, false> {
    Chosen(value)
}

/// A negative number has only its own type's digits, as in Rust.
#[inline(always)]
pub fn digits<T: Integer>(value: T) -> Chosen<u64, false> {
    Chosen(value.widened() & u64::MAX >> (64 - 8 * size_of::<T>()))
}

/// An argument, and whether the format leaves its conversion to its type.
pub struct Chosen<T, const BY_TYPE: bool>(T);

/// A list of arguments, as nested pairs.
pub trait Arguments {
    const COUNT: usize;
    /// The conversions that the format leaves open, in order.
    const CONVERSIONS: [&'static str; 32];
    unsafe fn write(self, slots: *mut u64);
}

impl Arguments for () {
    const COUNT: usize = 0;
    const CONVERSIONS: [&'static str; 32] = [""; 32];

    #[inline(always)]
    unsafe fn write(self, _: *mut u64) {}
}

impl<T: GpuPrintfArg, const BY_TYPE: bool, Rest: Arguments> Arguments for (Chosen<T, BY_TYPE>, Rest) {
    const COUNT: usize = 1 + Rest::COUNT;
    const CONVERSIONS: [&'static str; 32] = {
        let mut all = Rest::CONVERSIONS;
        if BY_TYPE {
            let mut index = all.len() - 1;
            while index > 0 {
                all[index] = all[index - 1];
                index -= 1;
            }
            all[0] = T::CONVERSION;
        }
        all
    };

    #[inline(always)]
    unsafe fn write(self, slots: *mut u64) {
        unsafe {
            *slots = self.0.0.widened();
            self.1.write(slots.add(1));
        }
    }
}

/// `format` as a C string, with each NUL replaced by the next conversion.
const fn completed<const CAPACITY: usize>(format: &str, conversions: [&str; 32]) -> [u8; CAPACITY] {
    let mut text = [0; CAPACITY];
    let (mut rest, mut length, mut used) = (format.as_bytes(), 0, 0);
    while let Some((first, after)) = rest.split_at_checked(1) {
        let piece = if first[0] == 0 { conversions[used].as_bytes() } else { first };
        used += (first[0] == 0) as usize;
        length = crate::ptx::append(&mut text, length, piece);
        rest = after;
    }
    assert!(length < CAPACITY, "expected a conversion of at most three letters");
    text
}

/// How many arguments C reads for this format. It must not take any for a pointer to follow, as `%s` and `%n` do.
const fn conversions_in(mut format: &[u8]) -> usize {
    let (mut count, mut is_open) = (0, false);
    while let [letter, rest @ ..] = format {
        match (is_open, *letter) {
            (_, b'%') => is_open = !is_open,
            (false, _) | (true, b'0'..=b'9' | b'-' | b'+' | b' ' | b'#' | b'.' | b'h' | b'l') => {}
            (
                true,
                b'a'
                | b'A'
                | b'c'
                | b'd'
                | b'e'..=b'g'
                | b'E'..=b'G'
                | b'i'
                | b'o'
                | b'p'
                | b'u'
                | b'x'
                | b'X',
            ) => (count, is_open) = (count + 1, false),
            _ => panic!("expected a conversion that prints a number"),
        }
        format = rest;
    }
    count
}

#[inline(always)]
pub fn print<A: Arguments, const FORMAT: &'static str, const CAPACITY: usize, const COUNT: usize>(
    arguments: A,
) -> i32 {
    let format: &'static [u8; CAPACITY] = &const {
        let text = completed(FORMAT, A::CONVERSIONS);
        assert!(
            conversions_in(&text) == COUNT && A::COUNT == COUNT,
            "expected one conversion for each argument"
        );
        text
    };
    let mut slots = [0u64; COUNT];
    unsafe {
        arguments.write((&raw mut slots).cast());
        crate::__intrinsics::vprintf(
            format.as_ptr(),
            if COUNT == 0 { core::ptr::null() } else { (&raw const slots).cast() },
        )
    }
}
