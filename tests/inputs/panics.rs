// Each line that ends in a comment panics, for its own `which`, with a message that matches the comment.
use core::cell::RefCell;
use core::hint::black_box;
use cuda_device::kernel;

#[track_caller]
#[inline(never)]
fn blames_its_caller(value: u32) {
    assert!(value > 0, "expected a positive value");
}

#[inline(never)]
fn blames_itself(value: u32) {
    assert!(value > 0, "in a helper"); // 21: in a helper
}

macro_rules! checked {
    ($value:expr) => {
        assert!($value > 0, "in a macro")
    };
}

#[kernel]
pub fn fail(which: u32, zero: u32, data: &[u32], out: &mut [u32]) {
    let none = data.get(99).copied();
    let error = u8::try_from(zero + 256);
    let cell = RefCell::new(zero);
    match which {
        1 => panic!("a literal, with \"quotes\" and ü"), // 1: a literal, with "quotes" and ü
        2 => assert!(zero > 0), // 2: assertion failed: zero > 0
        3 => assert_eq!(zero, 1), // 3: assertion `left == right` failed
        4 => assert_ne!(zero, 0, "it was {zero}"), // 4: assertion `left != right` failed: it was {}
        5 => out[0] = none.unwrap(), // 5: called `Option::unwrap()` on a `None` value
        6 => out[0] = none.expect("no such element"), // 6: no such element
        7 => out[0] = error.unwrap() as u32, // 7: called `Result::unwrap()` on an `Err` value
        8 => out[0] = error.expect("too large") as u32, // 8: too large
        9 => out[0] = data[zero as usize + 4], // 9: index out of bounds
        10 => out[0] = 7 / zero, // 10: attempt to divide by zero
        11 => out[0] = 7 % zero, // 11: attempt to calculate the remainder with a divisor of zero
        12 => out[0] = (i32::MIN / (zero as i32 - 1)) as u32, // 12: attempt to divide with overflow
        13 => out[0] = data[zero as usize + 9..].len() as u32, // 13: range out of bounds for slice
        14 => out.copy_from_slice(data), // 14: copy_from_slice: source slice length
        15 => unreachable!(), // 15: internal error: entered unreachable code
        16 => todo!(), // 16: not yet implemented
        17 => out[0] = black_box(cell.borrow_mut()).pow(*cell.borrow()), // 17: RefCell already mutably borrowed
        18 => out[0] = zero.ilog2(), // 18: argument of integer logarithm must be positive
        19 => out[0] = "ü"[zero as usize + 1..].len() as u32, // 19: byte range is out of bounds
        20 => blames_its_caller(zero), // 20: expected a positive value
        21 => blames_itself(zero),
        22 => checked!(zero), // 22: in a macro
        23 => out[0] = none.expect(["chosen at run time", "other"][zero as usize]), // 23: chosen at run time
        24 => out[0] = data.chunks(zero as usize).count() as u32, // 24: chunk size must be non-zero
        25 => out[0] = data.split_at(zero as usize + 9).0[0], // 25: mid > len
        26 => out[0] = u32::MAX.strict_add(zero + 1), // 26: attempt to add with overflow
        27 => out[0] = data.iter().map(|v| v / zero).sum(), // 27: attempt to divide by zero
        28 => out[0] = *unsafe { black_box(core::mem::zeroed::<&u32>)() }, // 28: attempted to zero-initialize
        29 => out[0] = data.iter().step_by(zero as usize).count() as u32, // 29: assertion failed: step != 0
        30 => out[0] = data.iter().copied().chain([1]).fold(9, |a, b| a + b).clamp(5, zero), // 30: min > max
        31 => out[0] = char::from_digit(1, zero + 99).unwrap() as u32, // 31: from_digit: radix is too high
        32 => out[0] = [9, zero].into_iter().reduce(core::ops::Rem::rem).unwrap(), // 32: attempt to calculate
        33 => out.rotate_left(zero as usize + 2), // 33: assertion failed: mid <= self.len()
        _ => {}
    }
    out[0] = 1;
}
