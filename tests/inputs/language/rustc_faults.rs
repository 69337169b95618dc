//! Programs that one of rustc's optimisations of MIR gets wrong, in a release that xmir supports.
use core::hint::black_box;

struct Cursor(u32);

impl Cursor {
    fn at(&self, data: &[u32; 8]) -> u32 {
        data[self.0 as usize % 8]
    }

    #[inline]
    fn skip(&mut self, data: &[u32; 8], wanted: u32) -> bool {
        let hit = self.at(data) == wanted;
        self.0 += hit as u32;
        hit
    }
}

#[inline(never)]
fn after_zero(data: &[u32; 8], mut cursor: Cursor) -> u32 {
    if !cursor.skip(data, 0) {
        return 99;
    }
    cursor.at(data)
}

/// SimplifyComparisonIntegral deletes the comparison, though the addition reads it too.
pub fn comparison_read_twice(x: u64) -> u64 {
    after_zero(black_box(&[0, 11, 12, 13, 14, 15, 16, 17]), Cursor(x as u32 % 2)) as u64
}

#[inline(never)]
fn difference(nested: &(&u64,), change: &dyn Fn()) -> u64 {
    let before = *nested.0;
    change();
    (*nested.0).wrapping_sub(before)
}

/// GVN takes what lies behind two references to be as constant as what lies behind one.
pub fn change_behind_two_references(x: u64) -> u64 {
    let mut value = x;
    let pointer = &raw mut value;
    let nested = unsafe { &*(&raw const pointer).cast::<(&u64,)>() };
    difference(nested, &|| unsafe { *pointer = x + 5 })
}
