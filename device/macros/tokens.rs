//! Reading and writing token streams.

use proc_macro::{Delimiter, Group, Literal, Spacing, Span, TokenStream, TokenTree};

pub struct Error(pub Span, pub String);
pub type Result<T> = std::result::Result<T, Error>;

pub fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Error(span, message.into()))
}

/// The expansion, or its error followed by `fallback`, which keeps further errors from cascading.
pub fn or_report(result: Result<TokenStream>, fallback: TokenStream) -> TokenStream {
    result.unwrap_or_else(|Error(span, message)| {
        let report = format!("::core::compile_error! {{ {} }}", Literal::string(&message));
        quote_at(span, &report, &[]).into_iter().chain(fallback).collect()
    })
}

/// `text` as tokens at the macro's call, with `$0`, `$1`, ... replaced by `holes`.
pub fn quote(text: &str, holes: &[TokenStream]) -> TokenStream {
    quote_at(Span::call_site(), text, holes)
}

pub fn quote_at(span: Span, text: &str, holes: &[TokenStream]) -> TokenStream {
    fill(span, text.parse().expect("a template is valid Rust"), holes)
}

fn fill(span: Span, template: TokenStream, holes: &[TokenStream]) -> TokenStream {
    let mut filled = TokenStream::new();
    let mut template = template.into_iter();
    while let Some(mut token) = template.next() {
        if is(&token, "$") {
            let index = template.next().and_then(|number| number.to_string().parse::<usize>().ok());
            filled.extend(holes[index.expect("a number follows `$`")].clone());
            continue;
        }
        if let TokenTree::Group(group) = &token {
            token = with_contents(group, fill(span, group.stream(), holes));
        }
        token.set_span(span);
        filled.extend([token]);
    }
    filled
}

pub fn with_contents(group: &Group, contents: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), contents);
    changed.set_span(group.span());
    changed.into()
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub fn list(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

/// Whether `token` is this word or punctuation mark.
pub fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// Looks through the invisible group that `macro_rules!` puts round a fragment.
pub fn unwrapped(token: &TokenTree) -> TokenTree {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => match &list(group.stream())[..] {
            [only] => unwrapped(only),
            _ => token.clone(),
        },
        _ => token.clone(),
    }
}

pub fn delimited(token: &TokenTree, delimiter: Delimiter) -> Option<Group> {
    match unwrapped(token) {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// Whether `<` always opens generic arguments, or only after `::` and at the start.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Types,
    Expressions,
}

/// For each token, the number of `<` that are open after it.
pub fn angle_depths(tokens: &[TokenTree], syntax: Syntax) -> Vec<usize> {
    let mut depth = 0usize;
    let mut previous: Option<&TokenTree> = None;
    let mut depths = Vec::new();
    for token in tokens {
        let follows = |text| previous.is_some_and(|previous| is(previous, text));
        let opens =
            syntax == Syntax::Types || depth > 0 || previous.is_none() || follows(":") || follows(",");
        let ends_arrow =
            matches!(previous, Some(TokenTree::Punct(p)) if *p == '-' && p.spacing() == Spacing::Joint);
        if is(token, "<") && opens {
            depth += 1;
        } else if is(token, ">") && !ends_arrow {
            depth = depth.saturating_sub(1);
        }
        depths.push(depth);
        previous = Some(token);
    }
    depths
}

/// The non-empty pieces between top-level commas.
pub fn split_commas(stream: TokenStream, syntax: Syntax) -> Vec<Vec<TokenTree>> {
    let tokens = list(stream);
    let mut pieces = vec![Vec::new()];
    for (token, depth) in tokens.iter().zip(angle_depths(&tokens, syntax)) {
        match pieces.last_mut() {
            Some(piece) if depth > 0 || !is(token, ",") => piece.push(token.clone()),
            _ => pieces.push(Vec::new()),
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The value of an integer literal, in any base and with any suffix.
pub fn integer(tokens: &[TokenTree]) -> Option<u64> {
    let [token] = tokens else { return None };
    let TokenTree::Literal(literal) = unwrapped(token) else { return None };
    let text = literal.to_string().replace('_', "");
    let text = text.split(['u', 'i']).next()?;
    let radix = [("0x", 16), ("0o", 8), ("0b", 2), ("", 10)];
    let (digits, radix) =
        radix.iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, *radix)))?;
    u64::from_str_radix(digits, radix).ok()
}

/// The value of a string literal, or of a macro call such as `concat!` that gives one.
pub fn string(tokens: &[TokenTree]) -> Option<String> {
    match &list(stream(tokens).expand_expr().ok()?)[..] {
        [TokenTree::Literal(literal)] => literal.str_value().ok(),
        _ => None,
    }
}
