//! `#[unroll]` and `#[unroll(N)]` on loops, which become a hint at the top of the loop's body.

use crate::function::{Attribute, prepended};
use crate::tokens::*;
use proc_macro::{Delimiter, Group, TokenTree};

pub fn mark_loops(group: &Group) -> Result<Group> {
    let mut tokens = list(group.stream());
    let mut index = 0;
    while index < tokens.len() {
        match (Attribute::at_start_of(&tokens[index..]), &tokens[index]) {
            (Some(attribute), hash) if attribute.name == "unroll" => {
                let span = hash.span();
                tokens.drain(index..index + 2);
                let Some((offset, body)) = loop_body(&tokens[index..]) else {
                    return fail(span, "`#[unroll]` expects a `for`, `while` or `loop`");
                };
                let factor = match attribute.arguments.is_empty() {
                    true => quote("0", &[]),
                    false => {
                        quote_at(span, "::cuda_device::launch::unroll_factor($0)", &[attribute.arguments])
                    }
                };
                let at_loop = tokens[index].span();
                let hint =
                    quote_at(at_loop, "::cuda_device::__intrinsics::unroll_hint(const { $0 });", &[factor]);
                tokens[index + offset] = prepended(&body, hint).into();
                continue;
            }
            // Rebuilding a group blurs the positions of its brackets, so most are left alone.
            (_, TokenTree::Group(inner)) if mentions_unroll(inner) => {
                tokens[index] = mark_loops(inner)?.into()
            }
            _ => {}
        }
        index += 1;
    }
    let mut marked = Group::new(group.delimiter(), stream(&tokens));
    marked.set_span(group.span());
    Ok(marked)
}

fn mentions_unroll(group: &Group) -> bool {
    group.stream().into_iter().any(|token| match &token {
        TokenTree::Group(inner) => mentions_unroll(inner),
        _ => is(&token, "unroll"),
    })
}

/// The body of the loop that `tokens` start with, and its index.
fn loop_body(tokens: &[TokenTree]) -> Option<(usize, Group)> {
    let mut start = 0;
    while Attribute::at_start_of(&tokens[start..]).is_some() {
        start += 2;
    }
    if is(tokens.get(start)?, "'") {
        start += 3;
    }
    let keyword =
        tokens.get(start).filter(|token| ["for", "while", "loop"].iter().any(|word| is(token, word)))?;
    let mut pattern_ends_at = is(keyword, "for").then_some("in");
    let mut blocks_to_skip = 0;
    for index in start + 1..tokens.len() {
        let (previous, token) = (&tokens[index - 1], &tokens[index]);
        if let Some(end) = pattern_ends_at {
            pattern_ends_at = (!is(token, end)).then_some(end);
        } else if is(token, "let") {
            pattern_ends_at = Some("=");
        } else if is(token, "match") || is(token, "if") {
            blocks_to_skip += 1;
        } else if let Some(block) = delimited(token, Delimiter::Brace) {
            let is_operand = match previous {
                TokenTree::Punct(mark) => *mark != '.' && *mark != '?',
                _ => ["unsafe", "const", "else", "while", "in"].iter().any(|word| is(previous, word)),
            };
            match (is_operand, blocks_to_skip) {
                (true, _) => {}
                (false, 0) => return Some((index, block)),
                (false, _) => blocks_to_skip -= 1,
            }
        }
    }
    None
}
