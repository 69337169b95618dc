//! The launch attributes. Each becomes calls at the top of the kernel, which the importer reads and removes.

use crate::function::Function;
use crate::tokens::*;
use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

type Facts = fn(TokenStream, &Function) -> Result<TokenStream>;

const MAX_BLOCK: u32 = 1024;

pub fn apply(name: &str, facts: Facts, arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let mut function = Function::parse(item, name)?;
    if function.attribute(name).is_some() {
        return fail(Span::call_site(), format!("`#[{name}]` is given twice"));
    }
    if function.attribute("kernel").is_some() {
        // `#[kernel]` must see this attribute, so go behind it.
        function.add_attribute(quote(&format!("#[::cuda_device::{name}($0)]"), &[arguments]));
    } else {
        function.prepend(facts(arguments, &function)?);
    }
    Ok(function.into_tokens())
}

/// States a `u32` constant, which must lie in `low..=high`.
fn fact(key: &str, value: &[TokenTree], low: u32, high: u32) -> TokenStream {
    let text = format!(
        r#"::cuda_device::__intrinsics::launch_fact::<"{key}">(const {{
            ::cuda_device::launch::within($0, {low}, {high}, "expected {key} to be from {low} to {high}")
        }});"#
    );
    quote_at(value[0].span(), &text, &[stream(value)])
}

fn known_fact(key: &str, value: u32) -> TokenStream {
    quote(&format!(r#"::cuda_device::__intrinsics::launch_fact::<"{key}">({value});"#), &[])
}

/// Tells the optimiser what the launcher enforces.
fn assumption(function: &str, values: &[Vec<TokenTree>]) -> TokenStream {
    let arguments = values.iter().map(|value| quote("const { $0 },", &[stream(value)])).collect();
    quote(&format!("unsafe {{ ::cuda_device::launch::{function}($0) }};"), &[arguments])
}

fn shape(prefix: &str, axes: &[Vec<TokenTree>], high: u32) -> TokenStream {
    let axis = |(index, name)| match (format!("{prefix}_{name}"), axes.get::<usize>(index)) {
        (key, Some(value)) => fact(&key, value, 1, high),
        (key, None) => known_fact(&key, 1),
    };
    ["x", "y", "z"].into_iter().enumerate().map(axis).collect()
}

pub fn bounds(arguments: TokenStream, _: &Function) -> Result<TokenStream> {
    let values = split_commas(arguments, Syntax::Expressions);
    if !(1..=2).contains(&values.len()) {
        return fail(
            Span::call_site(),
            "expected `launch_bounds(MAX_THREADS)` or `launch_bounds(MAX_THREADS, MIN_BLOCKS)`",
        );
    }
    let mut facts = fact("max_threads", &values[0], 1, MAX_BLOCK);
    facts.extend(assumption("assume_at_most", &values[..1]));
    facts.extend(
        values.get(1).filter(|value| integer(value) != Some(0)).map(|value| fact("min_blocks", value, 0, 64)),
    );
    Ok(facts)
}

pub fn cluster(arguments: TokenStream, _: &Function) -> Result<TokenStream> {
    let axes = split_commas(arguments, Syntax::Expressions);
    if !(1..=3).contains(&axes.len()) {
        return fail(Span::call_site(), "expected `cluster_launch(X, Y, Z)`");
    }
    Ok(shape("cluster", &axes, 16))
}

pub fn cooperative(arguments: TokenStream, _: &Function) -> Result<TokenStream> {
    if !arguments.is_empty() {
        return fail(Span::call_site(), "`#[cooperative_launch]` takes no arguments");
    }
    Ok(known_fact("cooperative", 1))
}

/// The `KEY = VALUE` pairs of a launch contract.
struct Contract(Vec<(TokenTree, Vec<TokenTree>)>);

impl Contract {
    fn parse(arguments: TokenStream) -> Result<Self> {
        let mut contract = Self(Vec::new());
        for argument in split_commas(arguments, Syntax::Expressions) {
            match &argument[..] {
                [key, ..] if contract.get(&key.to_string()).is_some() => {
                    return fail(key.span(), format!("`{key}` is given twice"));
                }
                [key, equals, value @ ..] if is(equals, "=") && !value.is_empty() => {
                    contract.0.push((key.clone(), value.to_vec()));
                }
                _ => return fail(argument[0].span(), "expected `KEY = VALUE`"),
            }
        }
        Ok(contract)
    }

    fn get(&self, name: &str) -> Option<&[TokenTree]> {
        self.0.iter().find(|(key, _)| is(key, name)).map(|(_, value)| &value[..])
    }

    fn domain(&self) -> Result<u32> {
        match self.get("domain").and_then(integer) {
            Some(domain @ 1..=3) => Ok(domain as u32),
            _ => fail(Span::call_site(), "a launch contract needs `domain = 1`, `2` or `3`"),
        }
    }
}

fn tuple(value: &[TokenTree], length: Option<usize>, form: &str) -> Result<Vec<Vec<TokenTree>>> {
    let group = delimited(&value[0], Delimiter::Parenthesis).filter(|_| value.len() == 1);
    match group.map(|group| split_commas(group.stream(), Syntax::Expressions)) {
        Some(items) if length.is_none_or(|length| items.len() == length) => Ok(items),
        _ => fail(value[0].span(), format!("expected `{form}`")),
    }
}

pub fn contract(arguments: TokenStream, function: &Function) -> Result<TokenStream> {
    let contract = Contract::parse(arguments)?;
    let domain = contract.domain()?;
    let mut facts = known_fact("domain", domain);
    let mut shared_bytes = None;
    for (key, value) in &contract.0 {
        match key.to_string().as_str() {
            "domain" => {}
            "coordinates" if is(&value[0], "u32") => facts.extend(known_fact("coordinates_u32", 1)),
            "coordinates" => return fail(key.span(), "expected `coordinates = u32`"),
            "block" => {
                let axes = tuple(value, Some(3), "(X, Y, Z)")?;
                if axes[domain as usize..].iter().any(|axis| integer(axis).is_some_and(|size| size != 1)) {
                    return fail(
                        key.span(),
                        format!("this block has more than the domain's {domain} dimensions"),
                    );
                }
                facts.extend(shape("block", &axes, MAX_BLOCK));
                facts.extend(assumption("assume_block", &axes));
            }
            "dynamic_shared" | "dynamic_shared_range" if shared_bytes.is_some() => {
                return fail(key.span(), "expected `dynamic_shared` or `dynamic_shared_range`, not both");
            }
            "dynamic_shared" => shared_bytes = Some(vec![value.clone(); 2]),
            "dynamic_shared_range" => shared_bytes = Some(tuple(value, Some(2), "(MIN, MAX)")?),
            "dynamic_shared_alignment" => {
                facts.extend(fact("dynamic_shared_align", value, 1, 4096));
                let text = "::cuda_device::DynamicSharedArray::<u8, { ($0) as usize }>::get_raw();";
                facts.extend(quote_at(key.span(), text, &[stream(value)]));
            }
            "min_compute_capability" => {
                let version = tuple(value, Some(2), "(MAJOR, MINOR)")?;
                let arch =
                    quote_at(key.span(), "($0) * 10 + ($1)", &[stream(&version[0]), stream(&version[1])]);
                facts.extend(fact("min_arch", &list(arch), 0, 999));
            }
            "requires" => {
                for relation in tuple(value, None, "(RELATION, ...)")? {
                    let text = relation_text(&relation, function)?;
                    facts.extend(quote(
                        &format!(r#"::cuda_device::__intrinsics::launch_requires::<"{text}">();"#),
                        &[],
                    ));
                }
            }
            _ => return fail(key.span(), format!("a launch contract has no key `{key}`")),
        }
    }
    for (index, key) in ["dynamic_shared_min", "dynamic_shared_max"].into_iter().enumerate() {
        facts.extend(match &shared_bytes {
            Some(range) => fact(key, &range[index], 0, u32::MAX),
            None => known_fact(key, 0),
        });
    }
    facts.extend(quote(&format!("unsafe {{ ::cuda_device::launch::assume_domain::<{domain}>() }};"), &[]));
    Ok(facts)
}

/// `let NAME = &context;`, with the type that the kernel's contract proves.
pub fn context_binding(function: &Function, name: &TokenTree) -> Result<TokenStream> {
    let (mut domain, mut coordinates) = ("UnknownDomain".to_string(), "NativeCoordinates");
    if let Some(attribute) = function.attribute("launch_contract") {
        let contract = Contract::parse(attribute.arguments.clone())?;
        domain = format!("Domain{}", contract.domain()?);
        if contract.get("coordinates").is_some() {
            coordinates = "U32Coordinates";
        }
    }
    let module = "::cuda_device::launch";
    let text = format!(
        "let $0 = &unsafe {{ {module}::make_kernel_scope::<{module}::{domain}, {module}::{coordinates}>() }};"
    );
    Ok(quote(&text, &[name.clone().into()]))
}

/// One comparison, in the form that the launcher evaluates.
fn relation_text(relation: &[TokenTree], function: &Function) -> Result<String> {
    let is_comparison = |token: &TokenTree| ["<", ">", "=", "!"].iter().any(|mark| is(token, mark));
    let start = relation.iter().position(is_comparison).unwrap_or(relation.len());
    let end = start + relation[start..].iter().take_while(|token| is_comparison(token)).count();
    let operator: String = relation[start..end].iter().map(ToString::to_string).collect();
    let span = relation[0].span();
    if !["<", "<=", ">", ">=", "==", "!="].contains(&operator.as_str()) {
        return fail(span, "expected a comparison, such as `a.len() >= m * k`");
    }
    let (left, right) =
        (sum_text(&relation[..start], span, function)?, sum_text(&relation[end..], span, function)?);
    Ok(format!("{left} {operator} {right}"))
}

fn sum_text(tokens: &[TokenTree], span: Span, function: &Function) -> Result<String> {
    if let Some(at) = tokens.iter().position(|token| ["+", "-", "*"].iter().any(|mark| is(token, mark))) {
        let (left, right) =
            (sum_text(&tokens[..at], span, function)?, sum_text(&tokens[at + 1..], span, function)?);
        return Ok(format!("{left} {} {right}", tokens[at]));
    }
    if let Some(value) = integer(tokens) {
        return Ok(value.to_string());
    }
    if let [only] = tokens
        && let Some(group) = delimited(only, Delimiter::Parenthesis)
    {
        return Ok(format!("({})", sum_text(&list(group.stream()), span, function)?));
    }
    let text: String = tokens.iter().map(ToString::to_string).collect();
    let name = text.strip_suffix(".len()").unwrap_or(&text);
    if !function.parameters().iter().any(|parameter| parameter.name.as_deref() == Some(name)) {
        let span = tokens.first().map_or(span, TokenTree::span);
        return fail(span, format!("expected a parameter, its `.len()` or an integer, got `{text}`"));
    }
    Ok(text)
}
