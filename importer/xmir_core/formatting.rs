//! `write!` for strings, characters, bools and integers, with width, fill, alignment, sign and precision.

use core::fmt::{self, Alignment, FormattingOptions, Result, Write};
use core::marker::PhantomData;
use core::ptr::NonNull;
use core::{mem, slice, str};

pub struct Formatter<'a> {
    options: Options,
    out: &'a mut dyn Write,
}

#[derive(Clone, Copy)]
struct Options {
    flags: u32,
    width: u16,
    precision: u16,
}

pub struct Arguments<'a> {
    template: NonNull<u8>,
    arguments: NonNull<Argument<'a>>,
}

enum Argument<'a> {
    Value {
        value: NonNull<()>,
        format: unsafe fn(NonNull<()>, &mut fmt::Formatter) -> Result,
        lifetime: PhantomData<&'a ()>,
    },
    Count(u16),
}

/// The low bits of the flags are the fill character.
const FILL_MASK: u32 = (1 << 21) - 1;

impl Formatter<'_> {
    fn options(&self) -> FormattingOptions {
        unsafe { mem::transmute(self.options) }
    }

    fn repeat(&mut self, c: char, count: usize) -> Result {
        (0..count).try_for_each(|_| self.out.write_char(c))
    }

    fn missing_width(&self, length: usize) -> usize {
        usize::from(self.options().get_width().unwrap_or(0)).saturating_sub(length)
    }

    fn padded(&mut self, parts: &[&str], length: usize, default: Alignment) -> Result {
        let missing = self.missing_width(length);
        let before = match self.options().get_align().unwrap_or(default) {
            Alignment::Left => 0,
            Alignment::Center => missing / 2,
            Alignment::Right => missing,
        };
        self.repeat(fill(self), before)?;
        parts.iter().filter(|part| !part.is_empty()).try_for_each(|part| self.out.write_str(part))?;
        self.repeat(fill(self), missing - before)
    }
}

#[xmir::replaces(core::fmt::Formatter::<'_>::fill)]
pub fn fill(f: &Formatter) -> char {
    unsafe { char::from_u32_unchecked(f.options.flags & FILL_MASK) }
}

#[xmir::replaces(core::fmt::Formatter::<'_>::write_str)]
#[xmir::replaces(<core::fmt::Formatter<'_> as core::fmt::Write>::write_str)]
pub fn write_str(f: &mut Formatter, text: &str) -> Result {
    f.out.write_str(text)
}

#[xmir::replaces(<core::fmt::Formatter<'_> as core::fmt::Write>::write_char)]
pub fn write_char(f: &mut Formatter, c: char) -> Result {
    f.out.write_char(c)
}

#[xmir::replaces(core::fmt::Formatter::<'_>::pad)]
pub fn pad(f: &mut Formatter, text: &str) -> Result {
    let limit = f.options().get_precision().and_then(|count| text.char_indices().nth(count.into()));
    let text = unsafe { text.get_unchecked(..limit.map_or(text.len(), |(end, _)| end)) };
    f.padded(&[text], crate::strings::count_characters(text.as_bytes()), Alignment::Left)
}

#[xmir::replaces(core::fmt::Formatter::<'_>::pad_integral)]
pub fn pad_integral(f: &mut Formatter, is_nonnegative: bool, prefix: &str, digits: &str) -> Result {
    let options = f.options();
    let sign = match (is_nonnegative, options.get_sign()) {
        (false, _) => "-",
        (true, Some(fmt::Sign::Plus)) => "+",
        (true, _) => "",
    };
    let prefix = if options.get_alternate() { prefix } else { "" };
    let length = sign.len() + crate::strings::count_characters(prefix.as_bytes()) + digits.len();
    if !options.get_sign_aware_zero_pad() {
        return f.padded(&[sign, prefix, digits], length, Alignment::Right);
    }
    f.out.write_str(sign)?;
    f.out.write_str(prefix)?;
    f.repeat('0', f.missing_width(length))?;
    f.out.write_str(digits)
}

#[xmir::replaces(<str as core::fmt::Display>::fmt)]
pub fn display_str(text: &str, f: &mut Formatter) -> Result {
    pad(f, text)
}

#[xmir::replaces(<bool as core::fmt::Display>::fmt)]
pub fn display_bool(value: &bool, f: &mut Formatter) -> Result {
    pad(f, if *value { "true" } else { "false" })
}

#[xmir::replaces(<char as core::fmt::Display>::fmt)]
pub fn display_char(c: &char, f: &mut Formatter) -> Result {
    pad(f, c.encode_utf8(&mut [0; 4]))
}

#[xmir::replaces(<core::fmt::Arguments<'_> as core::fmt::Display>::fmt)]
#[xmir::replaces(<core::fmt::Arguments<'_> as core::fmt::Debug>::fmt)]
pub fn display_arguments(arguments: &Arguments, f: &mut Formatter) -> Result {
    write(f.out, Arguments { ..*arguments })
}

/// Reads a template, in the encoding that `core::fmt::Arguments` documents.
struct Template(*const u8);

impl Template {
    unsafe fn take<T>(&mut self) -> T {
        unsafe {
            let value = self.0.cast::<T>().read_unaligned();
            self.0 = self.0.add(size_of::<T>());
            value
        }
    }

    unsafe fn take_if<T>(&mut self, present: bool, default: T) -> T {
        if present { unsafe { self.take() } } else { default }
    }

    unsafe fn text(&mut self, length: usize) -> &str {
        unsafe {
            let bytes = slice::from_raw_parts(self.0, length);
            self.0 = self.0.add(length);
            str::from_utf8_unchecked(bytes)
        }
    }
}

#[xmir::replaces(core::fmt::write)]
pub fn write(out: &mut dyn Write, Arguments { template, arguments }: Arguments) -> Result {
    let mut template = Template(template.as_ptr());
    let argument = |index: u16| unsafe { arguments.add(index.into()).as_ref() };
    let count = |is_indirect: bool, value: u16| match is_indirect.then(|| argument(value)) {
        Some(Argument::Count(count)) => *count,
        _ => value,
    };
    let mut next = 0;
    unsafe {
        // Instead of arguments, a plain string has its length and a set bit.
        if arguments.addr().get() & 1 == 1 {
            return out.write_str(template.text(arguments.addr().get() >> 1));
        }
        let default: Options = mem::transmute(FormattingOptions::new());
        loop {
            let head: u8 = template.take();
            let has = |bit: u8| head >> bit & 1 == 1;
            if head == 0 {
                return Ok(());
            } else if head <= 0x80 {
                let length = template.take_if(head == 0x80, u16::from(head));
                out.write_str(template.text(length.into()))?;
                continue;
            }
            let flags = template.take_if(has(0), default.flags);
            let width = count(has(4), template.take_if(has(1), default.width));
            let precision = count(has(5), template.take_if(has(2), default.precision));
            let index = template.take_if(has(3), next);
            if let Argument::Value { value, format, .. } = argument(index) {
                let options = mem::transmute(Options { flags, width, precision });
                format(*value, &mut fmt::Formatter::new(out, options))?;
            }
            next = index + 1;
        }
    }
}
