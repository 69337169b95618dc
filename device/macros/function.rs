//! A function item, split only as far as the attributes need.

use crate::tokens::*;
use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};

#[derive(Clone)]
pub struct Attribute {
    pub tokens: TokenStream,
    /// The last segment of its path.
    pub name: String,
    /// Whether it is one of the compiler's own, such as `#[xmir::kernel]`.
    pub is_mark: bool,
    pub arguments: TokenStream,
}

impl Attribute {
    /// The attribute at the start of `tokens`, which takes two of them.
    pub fn at_start_of(tokens: &[TokenTree]) -> Option<Self> {
        let [hash, brackets, ..] = tokens else { return None };
        let mut inside = list(delimited(brackets, Delimiter::Bracket).filter(|_| is(hash, "#"))?.stream());
        if let [fragment] = &inside[..]
            && let Some(group) = delimited(fragment, Delimiter::None)
        {
            inside = list(group.stream());
        }
        let path = inside.iter().take_while(|token| matches!(token, TokenTree::Ident(_)) || is(token, ":"));
        let arguments = inside.last().and_then(|last| delimited(last, Delimiter::Parenthesis));
        Some(Self {
            tokens: stream(&tokens[..2]),
            name: path.last()?.to_string(),
            is_mark: is(&inside[0], "xmir"),
            arguments: arguments.map(|group| group.stream()).unwrap_or_default(),
        })
    }
}

pub struct Parameter {
    /// `None` if its pattern is more than a name.
    pub name: Option<String>,
    pub declared_type: Vec<TokenTree>,
}

#[derive(Clone)]
pub struct Function {
    pub attributes: Vec<Attribute>,
    /// Visibility, `unsafe` and ABI.
    pub qualifiers: Vec<TokenTree>,
    pub name: TokenTree,
    /// With the angle brackets.
    pub generics: Vec<TokenTree>,
    parameters: Group,
    signature: Vec<TokenTree>,
    pub body: Group,
}

impl Function {
    pub fn parse(item: TokenStream, attribute: &str) -> Result<Self> {
        Self::split(item)
            .map_or_else(|| fail(Span::call_site(), format!("`#[{attribute}]` expects a function")), Ok)
    }

    pub fn split(item: TokenStream) -> Option<Self> {
        let tokens = list(item);
        if let [fragment] = &tokens[..] {
            return Self::split(delimited(fragment, Delimiter::None)?.stream());
        }
        let mut rest = &tokens[..];
        let mut attributes = Vec::new();
        while let Some(attribute) = Attribute::at_start_of(rest) {
            attributes.push(attribute);
            rest = &rest[2..];
        }
        let (body, signature) = rest.split_last()?;
        let keyword = signature.iter().position(|token| is(token, "fn"))?;
        let (name, after_name) = signature[keyword + 1..].split_first()?;
        let generics = match after_name.first() {
            Some(first) if is(first, "<") => {
                angle_depths(after_name, Syntax::Types).iter().position(|&d| d == 0)? + 1
            }
            _ => 0,
        };
        Some(Self {
            attributes,
            qualifiers: signature[..keyword].to_vec(),
            name: unwrapped(name),
            generics: after_name[..generics].to_vec(),
            parameters: delimited(after_name.get(generics)?, Delimiter::Parenthesis)?,
            signature: signature.to_vec(),
            body: delimited(body, Delimiter::Brace)?,
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name && !attribute.is_mark)
    }

    pub fn add_attribute(&mut self, tokens: TokenStream) {
        self.attributes.extend(Attribute::at_start_of(&list(tokens)));
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        let parameter = |tokens: Vec<TokenTree>| {
            let is_colon = |index: usize| tokens.get(index).is_some_and(|token| is(token, ":"));
            let colon = (1..tokens.len()).find(|&i| is_colon(i) && !is_colon(i - 1) && !is_colon(i + 1));
            let colon = colon.or_else(|| (1..tokens.len()).find(|&i| is_colon(i)))?;
            let name = unwrapped(&tokens[colon - 1]);
            let name = matches!(name, TokenTree::Ident(_)).then(|| name.to_string());
            Some(Parameter { name, declared_type: tokens[colon + 1..].to_vec() })
        };
        split_commas(self.parameters.stream(), Syntax::Types).into_iter().filter_map(parameter).collect()
    }

    pub fn make_unsafe(&mut self) {
        if !self.qualifiers.iter().any(|token| is(token, "unsafe")) {
            let at = self.qualifiers.iter().take_while(|token| !is(token, "extern")).count();
            self.signature.splice(at..at, quote("unsafe", &[]));
        }
    }

    /// Puts `statements` first in the body.
    pub fn prepend(&mut self, statements: TokenStream) {
        self.body = prepended(&self.body, statements);
    }

    pub fn into_tokens(self) -> TokenStream {
        let attributes = self.attributes.into_iter().flat_map(|attribute| attribute.tokens);
        attributes.chain(self.signature).chain([self.body.into()]).collect()
    }
}

/// `block` with `statements` first, after any inner attributes.
pub fn prepended(block: &Group, statements: TokenStream) -> Group {
    let mut tokens = list(block.stream());
    let inner = tokens.chunks_exact(3).take_while(|three| is(&three[0], "#") && is(&three[1], "!")).count();
    tokens.splice(3 * inner..3 * inner, statements);
    let mut changed = Group::new(Delimiter::Brace, stream(&tokens));
    changed.set_span(block.span());
    changed
}
