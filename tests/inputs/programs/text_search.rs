// String searching, splitting, trimming and validation.
const TEXT: &str = "  name = Grüße, Welt\nsize=42 \n# ignored: a rather long line of plain ASCII text, past sixty-four bytes\nmode = FAST\n";

pub fn case(x: u64) -> u64 {
    let mut h = x;
    for line in TEXT.lines().skip(x as usize % 3).map(str::trim) {
        h = mix(h, line.is_ascii() as u64 + 2 * line.contains("plain") as u64);
        let Some((key, value)) = line.split_once('=') else { continue };
        let value = value.trim_start();
        h = mix(
            h,
            match key.trim_end() {
                "size" => value.parse::<u32>().unwrap_or(0) as u64,
                "mode" => value.eq_ignore_ascii_case("fast") as u64,
                _ => value.chars().rev().fold(value.rfind('e').unwrap_or(0) as u64, |h, c| mix(h, c as u64)),
            },
        );
    }
    let cut = &TEXT.as_bytes()[..(x % 40) as usize];
    match core::str::from_utf8(cut) {
        Ok(text) => mix(h, text.chars().count() as u64 + text.find("ß").unwrap_or(99) as u64),
        Err(error) => mix(!h, error.valid_up_to() as u64),
    }
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
