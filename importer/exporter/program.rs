//! The tables of the output, and the loop that fills them with all that the roots reach.

use crate::Request;
use crate::allocations::{Memory, Vtables};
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
pub struct Exporter {
    pub functions: Table<Instance>,
    pub types: Table<Ty>,
    pub allocations: Table<Memory>,
    pub spans: Spans,
    pub vtables: Vtables,
    pub location_type: Option<usize>,
    /// Functions of ours that stand in for those of `core` whose MIR is missing, by the latter's names.
    pub replacements: Option<HashMap<String, Instance>>,
    /// For each function, the one that first used it, and its definition.
    pub ancestry: Vec<(Option<usize>, DefId)>,
    /// For each type, how many others lead to it.
    pub type_depths: Vec<usize>,
}

impl Exporter {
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
        while let Some((index, ty)) = self.types.pending.pop_front() {
            self.type_depths.resize(self.types.rows.len(), 0);
            self.types.rows[index] = self.describe_type(ty, self.type_depths[index]);
            self.type_depths.resize(self.types.rows.len(), self.type_depths[index] + 1);
        }
    }
}

pub fn export(request: &Request) -> Json {
    let mut exporter = Exporter { vtables: Vtables::new(request.whole_vtables), ..Exporter::default() };
    let roots = exporter.roots(request);
    exporter.fill_tables();
    roots.and(object! {
        "version": VERSION,
        "functions": exporter.functions.rows,
        "types": exporter.types.rows,
        "allocations": exporter.allocations.rows,
        "spans": exporter.spans.rows,
        "files": exporter.spans.files,
        "location_type": exporter.location_type,
    })
}
