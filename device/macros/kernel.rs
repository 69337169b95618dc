//! `#[kernel]` and `#[device]`.

use crate::function::Function;
use crate::tokens::*;
use crate::{launch, unroll};
use proc_macro::{Ident, Span, TokenStream, TokenTree};

const LAUNCH_ATTRIBUTES: [&str; 4] =
    ["launch_bounds", "launch_contract", "cluster_launch", "cooperative_launch"];

/// An entry is never inlined, or its launch facts would become its caller's.
const ENTRY: &str = "#[xmir::kernel] #[inline(never)] #[allow(dead_code)] $0";

pub fn kernel(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let mut function = Function::parse(item, "kernel")?;
    function.attributes.retain(|attribute| attribute.name != "inline");
    function.body = unroll::mark_loops(&function.body)?;
    let (mut instances, mut has_context) = (Vec::new(), false);
    for argument in split_commas(arguments, Syntax::Types) {
        match &argument[..] {
            // Permission to drop bounds checks, which the optimiser does wherever that is safe.
            [flag] if is(flag, "unchecked_indexing") => {}
            [key, equals, name] if is(key, "launch_context") && is(equals, "=") => {
                function.prepend(launch::context_binding(&function, name)?);
                has_context = true;
            }
            [key, equals, ..] if is(equals, "=") => {
                return fail(key.span(), "expected `launch_context = NAME`");
            }
            _ => instances.push(argument),
        }
    }
    if instances.is_empty() {
        if !function.generics.is_empty() {
            // rustc gives the names of parameters only with a body, which only an instance is sure to have.
            let names = function.parameters().into_iter().map(|it| it.name.unwrap_or("_".into()) + ",");
            function
                .add_attribute(quote(&format!("#[xmir::parameters({})]", names.collect::<String>()), &[]));
        }
        return Ok(quote(ENTRY, &[function.into_tokens()]));
    }
    let mut entries = TokenStream::new();
    for instance in &instances {
        entries.extend(quote(ENTRY, &[entry_for(&function, instance)?]));
    }
    function.attributes.retain(|attribute| !LAUNCH_ATTRIBUTES.contains(&attribute.name.as_str()));
    if has_context {
        // Only the entries know that the contract holds.
        function.make_unsafe();
    }
    Ok(quote("#[inline(always)] $0 $1", &[function.into_tokens(), entries]))
}

/// A function with no generics that calls `function::<instance>`.
fn entry_for(function: &Function, instance: &[TokenTree]) -> Result<TokenStream> {
    let inside = function.generics.get(1..function.generics.len().saturating_sub(1)).unwrap_or_default();
    let (lifetimes, generics): (Vec<_>, Vec<_>) =
        split_commas(stream(inside), Syntax::Types).into_iter().partition(|generic| is(&generic[0], "'"));
    let placeholder = match &generics[..] {
        [generic] if !is(&generic[0], "const") => &generic[0],
        _ => {
            return fail(
                instance[0].span(),
                "a kernel that lists types must have exactly one type parameter",
            );
        }
    };
    let outer_path = instance.iter().take_while(|token| !is(token, "<")).last().map(unwrapped);
    let Some(TokenTree::Ident(type_name)) = outer_path else {
        return fail(instance[0].span(), "expected a named type; give this one an alias");
    };
    let name = format!("{}_{type_name}", function.name).replace("r#", "");
    let (mut parameters, mut arguments) = (TokenStream::new(), TokenStream::new());
    for (index, parameter) in function.parameters().into_iter().enumerate() {
        let name = parameter.name.filter(|name| name != "_").unwrap_or(format!("argument{index}"));
        let declared_type = substituted(stream(&parameter.declared_type), &placeholder.to_string(), instance);
        parameters.extend(quote(&format!("{name}: $0,"), &[declared_type]));
        arguments.extend(quote(&format!("{name},"), &[]));
    }
    let attributes =
        function.attributes.iter().filter(|attribute| LAUNCH_ATTRIBUTES.contains(&attribute.name.as_str()));
    Ok(quote(
        "#[allow(non_snake_case, unused_unsafe)] $0 $1 fn $2<$3>($4) { type $5 = $6; unsafe { $7::<$5>($8) } }",
        &[
            attributes.map(|attribute| attribute.tokens.clone()).collect(),
            stream(&function.qualifiers),
            TokenTree::from(Ident::new(&name, function.name.span())).into(),
            lifetimes.iter().map(|lifetime| quote("$0,", &[stream(lifetime)])).collect(),
            parameters,
            placeholder.clone().into(),
            stream(instance),
            function.name.clone().into(),
            arguments,
        ],
    ))
}

fn substituted(tokens: TokenStream, placeholder: &str, instance: &[TokenTree]) -> TokenStream {
    let substitute = |token: TokenTree| match &token {
        TokenTree::Group(group) => {
            with_contents(group, substituted(group.stream(), placeholder, instance)).into()
        }
        _ if is(&token, placeholder) => stream(instance),
        _ => token.into(),
    };
    tokens.into_iter().map(substitute).collect()
}

pub fn device(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if !arguments.is_empty() {
        return fail(Span::call_site(), "`#[device]` takes no arguments");
    }
    if let Some(mut function) = Function::split(item.clone()) {
        function.body = unroll::mark_loops(&function.body)?;
        return Ok(quote("#[xmir::device] $0", &[function.into_tokens()]));
    }
    let tokens = list(item.clone());
    if !tokens.iter().any(|token| is(token, "extern")) {
        return fail(Span::call_site(), "`#[device]` expects a function or an `extern` block");
    }
    if tokens.iter().any(|token| is(token, "unsafe")) {
        return Ok(item);
    }
    let with_unsafe = |token: TokenTree| match is(&token, "extern") {
        true => quote_at(token.span(), "unsafe extern", &[]),
        false => token.into(),
    };
    Ok(tokens.into_iter().map(with_unsafe).collect())
}
