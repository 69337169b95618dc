// A dynamic value packed into a float's spare bits, beside C-style tagged unions and tagged pointers.
use core::mem::{ManuallyDrop, discriminant};

#[derive(Clone, Copy)]
#[repr(C, u8)]
enum Value {
    Nil = 3,
    Truth(bool) = 9,
    Integer(i32) = 20,
    Real(f64) = 250,
}

union Boxed {
    real: f64,
    parts: ManuallyDrop<Parts>,
}

#[repr(C)]
struct Parts {
    payload: i32,
    kind: u16,
    marker: u16,
}

fn pack(value: Value) -> Boxed {
    // SAFETY: a `repr(C, u8)` enum starts with its tag.
    let kind = unsafe { *(&raw const value).cast::<u8>() } as u16;
    let payload = match value {
        Value::Real(real) => return Boxed { real },
        Value::Nil => 0,
        Value::Truth(truth) => truth.into(),
        Value::Integer(integer) => integer,
    };
    Boxed { parts: ManuallyDrop::new(Parts { payload, kind, marker: 0x7ffc }) }
}

fn unpack(boxed: &Boxed) -> Value {
    // SAFETY: both fields fill all eight bytes.
    match unsafe { (&*boxed.parts, boxed.real) } {
        (Parts { marker: 0x7ffc, kind: 9, payload }, _) => Value::Truth(*payload != 0),
        (Parts { marker: 0x7ffc, kind: 20, payload }, _) => Value::Integer(*payload),
        (Parts { marker: 0x7ffc, .. }, _) => Value::Nil,
        (_, real) => Value::Real(real),
    }
}

pub fn case(x: u64) -> u64 {
    let values = [Value::Nil, Value::Truth(x > 9), Value::Integer(!x as i32), Value::Real(x as f64 / -7.0)];
    let boxes = values.map(pack);
    let tagged = boxes.as_ptr().wrapping_add(x as usize % 4).map_addr(|address| address | 5);
    let address = tagged.expose_provenance();
    // SAFETY: without its tag, the address is that of an element.
    let (kept, rebuilt) = unsafe { (&*tagged.map_addr(|a| a & !7), &*((address & !7) as *const Boxed)) };
    let same = discriminant(&unpack(kept)) == discriminant(&values[x as usize / 4 % 4]);
    let seen = match unpack(rebuilt) {
        Value::Nil => 1,
        Value::Truth(truth) => 2 + truth as u64,
        Value::Integer(integer) => integer as u64,
        Value::Real(real) => real.to_bits(),
    };
    mix(seen, (address % 8) as u64 * 2 + same as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
