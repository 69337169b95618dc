// A protocol whose states are trait objects, with upcasting, downcasting and sizes read from vtables.
use core::any::Any;

trait Named: Any {
    fn code(&self) -> u8;
}

trait Costed {
    fn cost(&self) -> u64 {
        1
    }
}

trait State: Named + Costed + Sync {
    fn next(&self, input: u8) -> &'static dyn State;
}

struct Idle;
struct Open(u16);
#[repr(align(32))]
struct Closing([u8; 3]);

impl Named for Idle {
    fn code(&self) -> u8 {
        0
    }
}

impl Named for Open {
    fn code(&self) -> u8 {
        self.0 as u8
    }
}

impl Named for Closing {
    fn code(&self) -> u8 {
        self.0.iter().sum()
    }
}

impl Costed for Idle {}
impl Costed for Closing {}
impl Costed for Open {
    fn cost(&self) -> u64 {
        self.0 as u64 * 3
    }
}

impl State for Idle {
    fn next(&self, input: u8) -> &'static dyn State {
        if input & 1 == 0 { &Open(300) } else { &Idle }
    }
}

impl State for Open {
    fn next(&self, input: u8) -> &'static dyn State {
        static AFTER: [&dyn State; 3] = [&Open(7), &Closing([1, 2, 3]), &Idle];
        AFTER[input as usize % 3]
    }
}

impl State for Closing {
    fn next(&self, _: u8) -> &'static dyn State {
        &Idle
    }
}

pub fn case(x: u64) -> u64 {
    let mut state: &dyn State = &Idle;
    let mut h = x;
    for input in mix(3, x).to_le_bytes() {
        state = state.next(input);
        let (named, costed): (&dyn Named, &dyn Costed) = (state, state);
        let port = (named as &dyn Any).downcast_ref::<Open>().map_or(0, |open| open.0);
        let shape = size_of_val(state) * 100 + align_of_val(costed);
        h = [named.code() as u64, costed.cost(), port as u64, shape as u64].into_iter().fold(h, mix);
    }
    h
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
