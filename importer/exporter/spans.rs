//! Source positions, each linked to the macro call or inlined call that put it where it is.

use crate::json::Json;
use crate::rustc_public::*;
use std::collections::HashMap;

#[derive(Default)]
pub struct Spans {
    indices: HashMap<(SourceSpan, Option<usize>), usize>,
    file_indices: HashMap<String, usize>,
    /// What each row says.
    links: HashMap<usize, (usize, LineInfo, Option<usize>)>,
    pub rows: Vec<Json>,
    pub files: Vec<String>,
}

impl Spans {
    pub fn of(&mut self, span: Span) -> usize {
        self.within(span.source(), None)
    }

    pub fn at(&mut self, sources: &Sources, site: Site) -> usize {
        let call = sources.inlined_at(site).map(|(call, _)| self.at(sources, call));
        self.within(site.span, call)
    }

    /// What `Location::caller()` means at `site`. `None` is the function's own hidden argument.
    pub fn caller(&mut self, sources: &Sources, mut site: Site, has_argument: bool) -> Option<usize> {
        loop {
            match sources.inlined_at(site) {
                Some((call, true)) => site = call,
                None if has_argument => return None,
                _ => break,
            }
        }
        while let Some(call) = site.span.macro_call() {
            site.span = call;
        }
        Some(self.at(sources, site))
    }

    /// The first place outside the libraries, going outwards from `span`.
    pub fn of_user(&self, span: usize) -> Option<Json> {
        let (file, lines, outer) = &self.links[&span];
        if self.files[*file].starts_with("/rustc/") || lines.start_line == 0 {
            return self.of_user((*outer)?);
        }
        Some(array![self.files[*file], lines.start_line, lines.start_col])
    }

    fn within(&mut self, span: SourceSpan, inlined_at: Option<usize>) -> usize {
        if let Some(&index) = self.indices.get(&(span, inlined_at)) {
            return index;
        }
        let outer = span.macro_call().map(|call| self.within(call, inlined_at)).or(inlined_at);
        let (name, lines) = span.file_and_lines();
        let file = *self.file_indices.entry(name).or_insert_with_key(|name| {
            self.files.push(name.clone());
            self.files.len() - 1
        });
        self.rows.push(array![file, lines.start_line, lines.start_col, outer]);
        self.links.insert(self.rows.len() - 1, (file, lines, outer));
        self.indices.insert((span, inlined_at), self.rows.len() - 1);
        self.rows.len() - 1
    }
}
