//! The row of each function: its names, signature and attributes, and its body if there is one to follow.

use crate::json::Json;
use crate::program::Exporter;
use crate::roots::{functions_of, local_functions, without_generics};
use crate::rustc_public::*;
use crate::types::{is_endless, rigid};

/// The text inside each `#[xmir::...]`.
pub fn attributes(def: DefId) -> Vec<String> {
    let inside = |text: &str| Some(text.trim().strip_prefix("#[xmir::")?.strip_suffix(']')?.to_owned());
    def.all_tool_attrs().iter().filter_map(|attribute| inside(&attribute.value)).collect()
}

/// Where a function is first used.
#[derive(Clone, Copy)]
pub struct Use {
    pub function: usize,
    pub span: usize,
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

fn abi_name(abi: &Abi) -> String {
    format!("{abi:?}").split(' ').next().unwrap().to_owned()
}

/// The parameters, after spreading, and the result.
fn types_of_body(body: &Body) -> (Vec<Ty>, Ty) {
    let mut parameters = vec![];
    for local in 1..=body.arg_count {
        match rigid(body.locals[local].ty) {
            RigidTy::Tuple(fields) if body.spread_arg == Some(local) => parameters.extend(fields),
            _ => parameters.push(body.locals[local].ty),
        }
    }
    (parameters, body.locals[0].ty)
}

fn types_of_declaration(instance: Instance, signature: &FnSig) -> (Vec<Ty>, Ty) {
    // LLVM's intrinsics have no ABI that rustc could compute, but neither have they lifetimes to erase.
    match (signature.abi != Abi::Unadjusted).then(|| instance.fn_abi().ok()).flatten() {
        Some(abi) => {
            let count = abi.args.len() - usize::from(instance.requires_caller_location());
            (abi.args[..count].iter().map(|argument| argument.ty).collect(), abi.ret.ty)
        }
        None => {
            let (result, parameters) = signature.inputs_and_output.split_last().unwrap();
            (parameters.to_vec(), *result)
        }
    }
}

impl Exporter {
    pub fn function_index(&mut self, instance: Instance, user: Option<Use>) -> usize {
        let index = self.functions.index(instance);
        self.ancestry.entry(index).or_insert_with(|| (user, instance.def.def_id()));
        index
    }

    /// Notes the type of the hidden argument, which only a function's ABI mentions.
    pub fn takes_location(&mut self, instance: Instance) -> bool {
        let takes = instance.requires_caller_location();
        if takes && self.location_type.is_none() {
            let hidden = instance.fn_abi().ok().and_then(|abi| Some(abi.args.last()?.ty));
            self.location_type = hidden.map(|ty| self.types.index(ty));
        }
        takes
    }

    fn instantiates_itself_endlessly(&self, index: usize, name: &str) -> bool {
        let ancestors =
            std::iter::successors(Some(index), |function| Some(self.ancestry[function].0?.function));
        let depth = ancestors.filter(|ancestor| self.ancestry[ancestor].1 == self.ancestry[&index].1).count();
        is_endless(depth, name)
    }

    /// Tells Python where the user's code leads to this function, in case rustc now reports an error or panics.
    fn announce(&self, index: usize, name: &str, definition: usize) {
        let uses = std::iter::successors(self.ancestry[&index].0, |user| self.ancestry[&user.function].0);
        let place = uses.map(|user| user.span).chain([definition]).find_map(|span| self.spans.of_user(span));
        // In one piece, since stderr has no buffer.
        eprint!("{}", format!("exporting {}\n", array![name, place].0));
    }

    fn replacement_for(&mut self, name: &str) -> Option<Instance> {
        let replacements = self.replacements.get_or_insert_with(|| {
            let replaced = |text: &str| Some(unspaced(text.strip_prefix("replaces(")?.strip_suffix(')')?));
            let entries = |def| {
                attributes(def)
                    .into_iter()
                    .filter_map(move |text| Some((replaced(&text)?, without_generics(def)?)))
            };
            functions_of("xmir_core").flat_map(entries).collect()
        });
        replacements.get(&unspaced(name)).copied()
    }

    /// The `#[no_mangle]` function that the linker would find for a declaration.
    fn definition_of(&mut self, declaration: Instance) -> Option<Instance> {
        let definitions = self.definitions.get_or_insert_with(|| {
            let defined = local_functions().filter_map(without_generics).filter(Instance::has_body);
            defined.map(|instance| (instance.mangled_name(), instance)).collect()
        });
        definitions.get(&declaration.mangled_name()).copied()
    }

    pub fn function(&mut self, index: usize, instance: Instance) -> Json {
        let def = instance.def.def_id();
        let (name, path) = (instance.name(), instance.intrinsic_name().unwrap_or_else(|| def.name()));
        let kind = match instance.kind {
            InstanceKind::Intrinsic => "intrinsic",
            _ if instance.kind == InstanceKind::Item && instance.is_foreign_item() => "foreign",
            InstanceKind::Item => "item",
            _ => "shim",
        };
        let is_device_intrinsic = kind == "item" && path.starts_with("cuda_device::__intrinsics::");
        let endless = !instance.args().0.is_empty() && self.instantiates_itself_endlessly(index, &name);
        let span = self.spans.of(def.span());
        self.announce(index, &name, span);
        let body = if is_device_intrinsic || endless { None } else { instance.body() };

        let signature = match instance.ty().kind() {
            function @ TyKind::RigidTy(RigidTy::FnDef(..)) => {
                function.fn_sig().map(|signature| signature.value)
            }
            _ => None,
        };
        let (parameters, result) = match (&body, &signature) {
            (Some(body), _) => types_of_body(body),
            (None, Some(signature)) => types_of_declaration(instance, signature),
            (None, None) => types_of_body(&instance.body().expect("a closure without MIR")),
        };
        let inline = instance.inline_intent().map(|intent| match intent {
            InlineIntent::Hint => "hint",
            InlineIntent::Always => "always",
            InlineIntent::Never => "never",
        });
        let is_constructor = || matches!(CrateItem(def).kind(), ItemKind::Ctor(_));
        let lacks_mir = body.is_none() && kind == "item" && !is_device_intrinsic && !is_constructor();
        let row = object! {
            "kind": kind,
            "name": name,
            "path": path,
            "symbol": instance.mangled_name(),
            "arguments": self.generic_arguments(&instance.args()),
            "parameters": self.type_indices(&parameters),
            "result": self.types.index(result),
            "abi": signature.as_ref().map_or("RustCall".into(), |signature| abi_name(&signature.abi)),
            "variadic": signature.is_some_and(|signature| signature.c_variadic),
            "track_caller": self.takes_location(instance),
            "inline": inline,
            "attributes": if kind == "shim" { vec![] } else { attributes(def) },
            "span": span,
            "body": body.map(|body| self.body(index, instance, body)),
        };
        if endless {
            row.with("missing", &format!("`{path}` instantiates itself without end"))
        } else if lacks_mir {
            let replacement = self
                .replacement_for(&name)
                .map(|ours| self.function_index(ours, Some(Use { function: index, span })));
            row.and(object! { "crate": def.krate().name, "replacement": replacement })
        } else if kind == "foreign"
            && def.krate().is_local
            && let Some(definition) = self.definition_of(instance)
        {
            row.with("definition", &self.function_index(definition, Some(Use { function: index, span })))
        } else {
            row
        }
    }
}
