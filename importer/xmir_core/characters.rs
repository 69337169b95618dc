//! Unicode properties and case mapping.

use core::array::IntoIter;
use core::num::NonZero;

include!(env!("XMIR_UNICODE_TABLES"));

fn has(property: &[u32], c: char) -> bool {
    property.partition_point(|&change| change <= c.into()) % 2 == 1
}

macro_rules! properties {
    ($($table:ident: fn $name:ident replaces $($original:ident)::+;)*) => {$(
        #[xmir::replaces(core::unicode::$($original)::+)]
        pub fn $name(c: char) -> bool {
            has($table, c)
        }
    )*};
}

properties! {
    ALPHABETIC: fn is_alphabetic replaces unicode_data::alphabetic::lookup_slow;
    NUMERIC: fn is_numeric replaces unicode_data::n::lookup_slow;
    LOWERCASE: fn is_lowercase replaces unicode_data::lowercase::lookup;
    UPPERCASE: fn is_uppercase replaces unicode_data::uppercase::lookup;
    PRINTABLE: fn is_printable replaces printable::is_printable;
    // `core` asks only in order to escape, and it escapes what is not printable in any case.
    ESCAPED: fn extends_grapheme replaces unicode_data::grapheme_extend::lookup_slow;
}

fn map(table: &[(char, [char; 3])], c: char) -> [char; 3] {
    table.binary_search_by_key(&c, |row| row.0).map_or([c, '\0', '\0'], |index| table[index].1)
}

#[xmir::replaces(core::unicode::unicode_data::conversions::to_lower)]
pub fn to_lowercase(c: char) -> [char; 3] {
    map(TO_LOWERCASE, c)
}

#[xmir::replaces(core::unicode::unicode_data::conversions::to_upper)]
pub fn to_uppercase(c: char) -> [char; 3] {
    map(TO_UPPERCASE, c)
}

/// `ToLowercase` and `ToUppercase` wrap a `CaseMappingIter`, which wraps this.
type Mapped = IntoIter<char, 3>;

macro_rules! mapped_methods {
    ($(fn $name:ident($($argument:ident: $ty:ty),*) -> $result:ty, of $($path:ident)::+, is $body:expr;)*) => {$(
        #[xmir::replaces(<core::char::CaseMappingIter as core::iter::traits::$($path)::+>::$name)]
        #[xmir::replaces(<core::char::ToLowercase as core::iter::traits::$($path)::+>::$name)]
        #[xmir::replaces(<core::char::ToUppercase as core::iter::traits::$($path)::+>::$name)]
        pub fn $name($($argument: $ty),*) -> $result {
            $body
        }
    )*};
}

mapped_methods! {
    fn next(it: &mut Mapped) -> Option<char>, of iterator::Iterator, is it.next();
    fn count(it: Mapped) -> usize, of iterator::Iterator, is it.count();
    fn last(it: Mapped) -> Option<char>, of iterator::Iterator, is it.last();
    fn advance_by(it: &mut Mapped, n: usize) -> Result<(), NonZero<usize>>, of iterator::Iterator, is it.advance_by(n);
    fn __iterator_get_unchecked(it: &mut Mapped, n: usize) -> char, of iterator::Iterator, is it.as_slice()[n];
    fn next_back(it: &mut Mapped) -> Option<char>, of double_ended::DoubleEndedIterator, is it.next_back();
    fn advance_back_by(it: &mut Mapped, n: usize) -> Result<(), NonZero<usize>>,
        of double_ended::DoubleEndedIterator, is it.advance_back_by(n);
}
