//! `#[derive(Plain)]`.

#![deny(clippy::all)]

use crate::tokens::{Result, Syntax, angle_depths, fail, is, list, quote, quote_at, split_commas, stream};
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

/// Without the attributes and the visibility at its start.
fn bare(tokens: &[TokenTree]) -> &[TokenTree] {
    match tokens {
        [hash, _, rest @ ..] if is(hash, "#") => bare(rest),
        [word, TokenTree::Group(scope), rest @ ..]
            if is(word, "pub") && is_scope(scope) && !rest.is_empty() =>
        {
            rest
        }
        [word, rest @ ..] if is(word, "pub") => rest,
        // A `$vis` of `macro_rules!`.
        [TokenTree::Group(group), rest @ ..]
            if group.delimiter() == Delimiter::None && bare(&list(group.stream())).is_empty() =>
        {
            rest
        }
        _ => tokens,
    }
}

/// Whether it is the `(crate)` of `pub(crate)`, and not a tuple type.
fn is_scope(group: &proc_macro::Group) -> bool {
    match &list(group.stream())[..] {
        [only] => ["crate", "self", "super"].iter().any(|word| is(only, word)),
        [first, ..] => is(first, "in"),
        [] => false,
    }
}

/// The generic parameters at the start of `tokens`, without their defaults, and what follows them.
fn split_generics(tokens: &[TokenTree]) -> (Vec<Vec<TokenTree>>, &[TokenTree]) {
    let Some(close @ 1..) = angle_depths(tokens, Syntax::Types).iter().position(|&depth| depth == 0) else {
        return (Vec::new(), tokens);
    };
    let mut parameters = split_commas(stream(&tokens[1..close]), Syntax::Types);
    for parameter in &mut parameters {
        let depths = angle_depths(parameter, Syntax::Types);
        let default = parameter.iter().zip(depths).position(|(token, depth)| depth == 0 && is(token, "="));
        parameter.truncate(default.unwrap_or(parameter.len()));
    }
    (parameters, &tokens[close + 1..])
}

fn name_of(parameter: &[TokenTree]) -> TokenStream {
    let named = parameter.iter().filter(|token| !is(token, "const"));
    named.take_while(|token| !is(token, ":")).cloned().collect()
}

/// The types of the fields, and the predicates of the `where` clause.
fn split_body(tokens: &[TokenTree]) -> (Vec<Vec<TokenTree>>, &[TokenTree]) {
    let (fields, before_type, clause) = match tokens {
        [clause @ .., TokenTree::Group(named)] => (named.stream(), 2, clause),
        [TokenTree::Group(unnamed), clause @ .., _] => (unnamed.stream(), 0, clause),
        [clause @ .., _] => (TokenStream::new(), 0, clause),
        [] => (TokenStream::new(), 0, tokens),
    };
    let types =
        split_commas(fields, Syntax::Types).iter().map(|field| bare(field)[before_type..].to_vec()).collect();
    (types, clause.get(1..).unwrap_or_default())
}

fn with_commas(items: impl Iterator<Item = TokenStream>) -> TokenStream {
    items.flat_map(|item| quote("$0,", &[item])).collect()
}

/// The `impl` holds only where each field's type is `Plain`, which is why it is sound.
pub fn derive(item: TokenStream) -> Result<TokenStream> {
    let tokens = list(item);
    let [keyword, name, rest @ ..] = bare(&tokens) else {
        return fail(Span::call_site(), "expected a struct");
    };
    if !is(keyword, "struct") {
        return fail(keyword.span(), "expected a struct: an enum or a union cannot derive `Plain`");
    }
    let (parameters, rest) = split_generics(rest);
    let (types, predicates) = split_body(rest);
    let bounds =
        types.iter().map(|field| quote_at(field[0].span(), "$0: ::cuda_device::Plain", &[stream(field)]));
    let holes = [
        with_commas(parameters.iter().map(|parameter| stream(parameter))),
        name.clone().into(),
        with_commas(parameters.iter().map(|parameter| name_of(bare(parameter)))),
        with_commas(bounds),
        stream(predicates),
    ];
    let template = "#[automatically_derived] unsafe impl<$0> ::cuda_device::Plain for $1<$2>
        where Self: ::core::marker::Copy + 'static, $3 $4 {}";
    Ok(quote(template, &holes))
}
