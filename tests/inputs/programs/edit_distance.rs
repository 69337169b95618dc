// Levenshtein distance and case folding over Unicode characters.
const WORDS: [&str; 6] = ["Straße", "STRASSE", "naïve", "Ναΐβ", "🦀 crab", ""];

fn distance(a: &str, b: &str) -> usize {
    let mut row: [usize; 10] = core::array::from_fn(|i| i);
    let width = b.chars().count();
    for (i, left) in a.chars().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, right) in b.chars().enumerate() {
            let differs = !left.to_lowercase().eq(right.to_lowercase());
            let best = (diagonal + usize::from(differs)).min(row[j].min(row[j + 1]) + 1);
            diagonal = core::mem::replace(&mut row[j + 1], best);
        }
    }
    row[width]
}

pub fn case(x: u64) -> u64 {
    let (a, b) = (WORDS[x as usize % 6], WORDS[x as usize / 6 % 6]);
    let units = a.encode_utf16().fold(0, |h, unit| mix(h, unit as u64));
    let letters = b.chars().filter(|c| c.is_alphabetic()).map(|c| c.encode_utf8(&mut [0; 4]).len()).sum::<usize>();
    [distance(a, b) as u64, letters as u64, a.cmp(b) as u64, a.ends_with('e') as u64].into_iter().fold(units, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
