// Structs that end in a slice or a trait object, whose offset depends on the run-time alignment.
struct Tagged<T: ?Sized> {
    tag: u8,
    body: T,
}

#[repr(C, packed(2))]
struct Squeezed<T: ?Sized> {
    count: u8,
    rest: core::mem::ManuallyDrop<T>,
}

trait Weigh {
    fn weigh(&self) -> u64;
    fn grow(&mut self, by: u8);
}

macro_rules! weighs {
    ($($t:ty)*) => {$(
        impl Weigh for $t {
            fn weigh(&self) -> u64 {
                *self as u64
            }
            fn grow(&mut self, by: u8) {
                *self = self.wrapping_mul(by as $t)
            }
        }
    )*};
}

weighs!(u8 i32 u128);

#[inline(never)]
fn visit(item: &mut Tagged<Tagged<dyn Weigh>>) -> u64 {
    item.body.body.grow(item.tag + item.body.tag);
    mix(item.body.body.weigh(), (size_of_val(item) * 64 + align_of_val(item)) as u64)
}

#[inline(never)]
fn total(row: &Tagged<[u32]>) -> u64 {
    row.body.iter().fold(size_of_val(row) as u64 + row.tag as u64, |h, &v| mix(h, v as u64))
}

pub fn case(x: u64) -> u64 {
    let mut small = Tagged { tag: 1, body: Tagged { tag: 2, body: x as u8 } };
    let mut middle = Tagged { tag: 3, body: Tagged { tag: 4, body: x as i32 } };
    let mut large = Tagged { tag: 5, body: Tagged { tag: 6, body: x as u128 } };
    let items: [&mut Tagged<Tagged<dyn Weigh>>; 3] = [&mut small, &mut middle, &mut large];
    let h = items.into_iter().map(visit).fold(x, mix);
    let (short, long) = (Tagged { tag: 9, body: [] }, Tagged { tag: 8, body: [x as u32, 5, 6] });
    let squeezed: &Squeezed<[u64]> = &Squeezed { count: 2, rest: core::mem::ManuallyDrop::new([x, !x]) };
    // SAFETY: the tail has two elements.
    let element = unsafe { (&raw const squeezed.rest).cast::<u64>().add(x as usize % 2).read_unaligned() };
    let h = mix(h, element ^ (size_of_val(squeezed) as u64 + squeezed.count as u64));
    mix(h, total(if x % 2 == 0 { &short } else { &long }))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
