//! Where the export starts: kernels, their requested instances, `fn main`, or functions of `core`.

use crate::Request;
use crate::allocations::Memory;
use crate::functions::attributes;
use crate::generics;
use crate::json::Json;
use crate::program::Exporter;
use crate::rustc_public::*;
use crate::types::rigid;

fn has_attribute(def: DefId, name: &str) -> bool {
    attributes(def).iter().any(|attribute| attribute == name)
}

pub fn local_functions() -> impl Iterator<Item = DefId> {
    all_local_items().into_iter().filter(|item| item.kind() == ItemKind::Fn).map(|item| item.0)
}

pub fn functions_of(krate: &str) -> impl Iterator<Item = DefId> + use<> {
    find_crates(krate).into_iter().flat_map(|krate| krate.fn_defs()).map(|def| def.0)
}

pub fn without_generics(def: DefId) -> Option<Instance> {
    Instance::try_from(CrateItem(def)).ok()
}

/// `--instantiate` adds a function that returns the instance.
fn requested_instance(request: DefId) -> Option<Instance> {
    let RigidTy::FnDef(def, args) = rigid(without_generics(request)?.body()?.locals[0].ty) else {
        return None;
    };
    Instance::resolve(def, &args).ok().filter(|_| has_attribute(def.0, "kernel"))
}

/// rustc's facts arrive as the `Debug` text of its `ArgAttributes`. Text that is not understood gives none.
fn reference_facts(argument: &ArgAbi) -> Option<Json> {
    let RigidTy::Ref(..) = rigid(argument.ty) else { return None };
    let (PassMode::Direct(Opaque(text)) | PassMode::Pair(Opaque(text), _)) = &argument.mode else {
        return None;
    };
    let between = |start: &str, end: &str| Some(text.split_once(start)?.1.split_once(end)?.0);
    let flags: Vec<&str> = between("regular: ", ",")?.split(" | ").collect();
    Some(object! {
        "nonnull": flags.contains(&"NonNull"),
        "noalias": flags.contains(&"NoAlias"),
        "readonly": flags.contains(&"ReadOnly"),
        "size": between("pointee_size: Size(", " byte")?.parse::<u64>().ok()?,
        "align": between("pointee_align: Some(Align(", " byte").and_then(|bytes| bytes.parse::<u64>().ok()),
    })
}

impl Exporter {
    fn root(&mut self, instance: Instance) -> Json {
        let facts: Vec<_> = instance.fn_abi().iter().flat_map(|abi| &abi.args).map(reference_facts).collect();
        object! { "function": self.function_index(instance, None), "name": instance.name(), "facts": facts }
    }

    pub fn roots(&mut self, request: &Request) -> Json {
        let (mut roots, mut generic, mut requested, mut devices) = (vec![], vec![], vec![], vec![]);
        if !request.core_functions.is_empty() {
            for instance in functions_of("core").filter_map(without_generics) {
                if instance.has_body() && request.core_functions.contains(&instance.name()) {
                    roots.push(self.root(instance));
                }
            }
        }
        let of_dependencies = request.kernels_of.iter().flat_map(|krate| functions_of(krate));
        for def in local_functions().chain(of_dependencies) {
            let attributes = attributes(def);
            let is = |mark: &str| attributes.iter().any(|attribute| attribute == mark);
            let krate = def.krate();
            if is("instantiate") {
                let mark = def.name().rsplit("::").next().unwrap().to_owned();
                requested.push((mark, requested_instance(def).map(|instance| self.root(instance))));
            } else if request.only_requested {
                continue;
            } else if is("kernel")
                || krate.is_local && !is("host") && def.name().split("::").skip(1).eq(["main"])
            {
                match without_generics(def) {
                    Some(instance) => roots.push(self.root(instance)),
                    None => generic.push(generics::describe(def).with("span", &self.spans.of(def.span()))),
                }
            } else if is("device") && krate.is_local {
                devices.extend(without_generics(def));
            }
        }
        let is_outlined = request.outline && !generic.is_empty();
        if !roots.is_empty() || !requested.is_empty() || is_outlined {
            devices.clear();
        }
        let devices: Vec<usize> =
            devices.into_iter().map(|device| self.function_index(device, None)).collect();
        let mut constants = vec![];
        if is_outlined {
            constants.extend(generics::constants().map(|def| self.allocations.index(Memory::Static(def))));
        }
        object! {
            "roots": roots,
            "generic_kernels": generic,
            "requested": requested,
            "device_functions": devices,
            "constants": constants,
        }
    }
}
