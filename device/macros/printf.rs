//! `gpu_printf!`: Rust's placeholders become C's conversions.

use crate::tokens::*;
use proc_macro::{Literal, Span, TokenStream};

/// CUDA's limit.
const MAX_ARGUMENTS: usize = 32;

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let pieces = split_commas(input, Syntax::Expressions);
    let Some(format) = pieces.first().and_then(|piece| string(piece)) else {
        return fail(Span::call_site(), "expected a format string");
    };
    let span = pieces[0][0].span();
    if format.contains('\0') {
        return fail(span, "a format string cannot contain a NUL");
    }
    let mut given = pieces[1..].iter();
    let (mut text, mut arguments) = (String::new(), Vec::new());
    let mut characters = format.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '{' | '}' if characters.next_if_eq(&character).is_some() => text.push(character),
            '}' => return fail(span, "unmatched `}` in the format string"),
            '%' => text.push_str("%%"),
            '{' => {
                let placeholder: String =
                    std::iter::from_fn(|| characters.next_if(|&next| next != '}')).collect();
                let (name, specification) = placeholder.split_once(':').unwrap_or((&placeholder, ""));
                let is_name = name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
                    && !name.starts_with(char::is_numeric);
                let parsed = conversion(specification).filter(|_| is_name && characters.next().is_some());
                let Some((conversion, adapter)) = parsed else {
                    return fail(span, format!("unsupported placeholder `{{{placeholder}}}`"));
                };
                let value = match name {
                    "" => stream(given.next().ok_or(Error(span, "more placeholders than arguments".into()))?),
                    _ => quote_at(span, name, &[]),
                };
                text.push_str(&conversion);
                arguments.push(quote(&format!("::cuda_device::printf::{adapter}($0)"), &[value]));
            }
            _ => text.push(character),
        }
    }
    if let Some(extra) = given.next() {
        return fail(extra[0].span(), "more arguments than placeholders");
    }
    if arguments.len() > MAX_ARGUMENTS {
        return fail(span, format!("expected at most {MAX_ARGUMENTS} arguments"));
    }
    let (count, capacity) = (arguments.len(), text.len() + 2 * arguments.len() + 1);
    let nested =
        arguments.into_iter().rfold(quote("()", &[]), |rest, argument| quote("($0, $1)", &[argument, rest]));
    let text = proc_macro::TokenTree::from(Literal::string(&text)).into();
    Ok(quote(&format!("::cuda_device::printf::print::<_, $0, {capacity}, {count}>($1)"), &[text, nested]))
}

/// C's spelling, ending in a NUL where the argument's type decides, and the function that checks that type.
fn conversion(specification: &str) -> Option<(String, &'static str)> {
    let (shape, letter) = match specification.char_indices().last() {
        Some((at, letter)) if letter.is_ascii_alphabetic() || letter == '?' => (&specification[..at], letter),
        _ => (specification, '?'),
    };
    let sizes = shape.trim_start_matches(['<', '>', '-', '+', ' ', '#']);
    let flags = shape[..shape.len() - sizes.len()].replace('<', "-").replace('>', "");
    if !sizes.splitn(2, '.').all(|size| size.chars().all(|digit| digit.is_ascii_digit())) {
        return None;
    }
    let (ending, adapter) = match letter {
        'x' | 'X' | 'o' => (format!("ll{letter}"), "digits"),
        'f' | 'e' | 'E' | 'g' | 'G' => (letter.to_string(), "real"),
        '?' | 'd' | 'u' | 'p' => ("\0".into(), "any"),
        _ => return None,
    };
    Some((format!("%{flags}{sizes}{ending}"), adapter))
}
