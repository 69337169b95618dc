//! The tables of the output, and the loop that fills them with all that the roots reach.

use crate::Request;
use crate::allocations::{Memory, Vtables};
use crate::functions::Use;
use crate::json::Json;
use crate::rustc_public::*;
use crate::spans::Spans;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

const VERSION: usize = 1;

/// Gives each key an index at once, and a row later.
pub struct Table<K> {
    indices: HashMap<K, usize>,
    pending: VecDeque<(usize, K)>,
    pub rows: Vec<Json>,
}

impl<K> Default for Table<K> {
    fn default() -> Self {
        Table { indices: HashMap::new(), pending: VecDeque::new(), rows: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash> Table<K> {
    pub fn index(&mut self, key: K) -> usize {
        *self.indices.entry(key).or_insert_with_key(|key| {
            self.pending.push_back((self.rows.len(), key.clone()));
            self.rows.push(Json::default());
            self.rows.len() - 1
        })
    }
}

#[derive(Default)]
pub struct Types {
    table: Table<Ty>,
    /// Those of the program that is being extended.
    by_name: HashMap<String, usize>,
}

impl Types {
    pub fn index(&mut self, ty: Ty) -> usize {
        let known = (!self.by_name.is_empty()).then(|| self.by_name.get(&ty.to_string()).copied()).flatten();
        known.unwrap_or_else(|| self.table.index(ty))
    }
}

#[derive(Default)]
pub struct Exporter {
    pub functions: Table<Instance>,
    pub types: Types,
    pub allocations: Table<Memory>,
    pub spans: Spans,
    pub vtables: Vtables,
    pub location_type: Option<usize>,
    /// Functions of ours that stand in for those of `core` whose MIR is missing, by the latter's names.
    pub replacements: Option<HashMap<String, Instance>>,
    /// The crate's own functions that are not generic, by their symbols.
    pub definitions: Option<HashMap<String, Instance>>,
    /// For each function, its first use, and its definition.
    pub ancestry: HashMap<usize, (Option<Use>, DefId)>,
    /// For each type, how many others lead to it.
    pub type_depths: Vec<usize>,
}

impl Exporter {
    /// Numbers new rows after those of another program. `base` has a line with the sizes of that program's
    /// tables, which are returned, then a line with the name of each of its types.
    fn extend(&mut self, base: &str) -> Vec<usize> {
        let mut lines = base.lines();
        let sizes: Vec<usize> = lines.next().unwrap().split(' ').map(|size| size.parse().unwrap()).collect();
        self.types.by_name = lines.map(str::to_owned).zip(0..).collect();
        let tables = [
            &mut self.functions.rows,
            &mut self.types.table.rows,
            &mut self.allocations.rows,
            &mut self.spans.rows,
        ];
        for (rows, size) in tables.into_iter().zip(&sizes) {
            rows.resize(*size, Json::default());
        }
        self.spans.files.resize(sizes[4], String::new());
        sizes
    }

    fn fill_tables(&mut self) {
        loop {
            if let Some((index, instance)) = self.functions.pending.pop_front() {
                self.functions.rows[index] = self.function(index, instance);
            } else if let Some((index, memory)) = self.allocations.pending.pop_front() {
                self.allocations.rows[index] = self.allocation(index, memory);
            } else if !self.add_called_methods() {
                break;
            }
        }
        self.finish_vtables();
        // Types lead to nothing but types.
        while let Some((index, ty)) = self.types.table.pending.pop_front() {
            self.type_depths.resize(self.types.table.rows.len(), 0);
            self.types.table.rows[index] = self.describe_type(ty, self.type_depths[index]);
            self.type_depths.resize(self.types.table.rows.len(), self.type_depths[index] + 1);
        }
    }
}

pub fn export(request: &Request) -> Json {
    let mut exporter = Exporter { vtables: Vtables::new(request.whole_vtables), ..Exporter::default() };
    let first = request.base.as_ref().map_or(vec![0; 5], |base| exporter.extend(base));
    let roots = exporter.roots(request);
    exporter.fill_tables();
    roots.and(object! {
        "version": VERSION,
        "functions": exporter.functions.rows[first[0]..],
        "types": exporter.types.table.rows[first[1]..],
        "allocations": exporter.allocations.rows[first[2]..],
        "spans": exporter.spans.rows[first[3]..],
        "files": exporter.spans.files[first[4]..],
        "location_type": exporter.location_type,
        "upcasts": exporter.vtables.upcasts,
    })
}
