//! A program for the host. It prints the Unicode tables of `characters.rs`, by asking the toolchain's own `core`.

fn characters() -> impl Iterator<Item = char> {
    '\0'..=char::MAX
}

/// The code points at which `has` changes its answer, starting from false.
fn print_property(name: &str, has: impl Fn(char) -> bool) {
    let mut inside = false;
    let changes: Vec<u32> =
        characters().filter(|&c| std::mem::replace(&mut inside, has(c)) != inside).map(u32::from).collect();
    println!("const {name}: &[u32] = &{changes:?};");
}

/// Each character that does not map to itself, and what it maps to, padded with NULs.
fn print_mapping<I: Iterator<Item = char>>(name: &str, map: impl Fn(char) -> I) {
    let row = |c: char| {
        let mut mapped = map(c);
        (c, [(); 3].map(|()| mapped.next().unwrap_or('\0')))
    };
    let rows: Vec<_> = characters().map(row).filter(|(c, mapped)| *mapped != [*c, '\0', '\0']).collect();
    println!("const {name}: &[(char, [char; 3])] = &{rows:?};");
}

/// Only at the start of a string is a character escaped for extending a grapheme.
fn is_printable(c: char) -> bool {
    let mut text = [b'a'; 5];
    let length = 1 + c.encode_utf8(&mut text[1..]).len();
    str::from_utf8(&text[..length]).unwrap().escape_debug().nth(2) != Some('u')
}

fn main() {
    print_property("ALPHABETIC", char::is_alphabetic);
    print_property("NUMERIC", char::is_numeric);
    print_property("LOWERCASE", char::is_lowercase);
    print_property("UPPERCASE", char::is_uppercase);
    print_property("PRINTABLE", is_printable);
    print_property("ESCAPED", |c| c.escape_debug().len() > 2);
    print_mapping("TO_LOWERCASE", char::to_lowercase);
    print_mapping("TO_UPPERCASE", char::to_uppercase);
}
