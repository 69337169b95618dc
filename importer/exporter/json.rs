//! Just enough JSON writing. The exporter is built with no crates but `std`.

use std::fmt::Write;

/// A value that has been written.
#[derive(Clone, Default)]
pub struct Json(pub String);

pub trait ToJson {
    fn write(&self, out: &mut String);
}

macro_rules! array {
    ($($item:expr),* $(,)?) => { $crate::json::sequence(&[$(&$item as &dyn $crate::json::ToJson),*]) };
}

macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => { $crate::json::Json("{}".into())$(.with($key, &&$value))* };
}

pub fn sequence(items: &[&dyn ToJson]) -> Json {
    let mut out = String::new();
    items.write(&mut out);
    Json(out)
}

impl Json {
    /// Adds a member to an object.
    pub fn with(mut self, key: &str, value: &dyn ToJson) -> Json {
        self.0.pop();
        if self.0.len() > 1 {
            self.0.push(',');
        }
        key.write(&mut self.0);
        self.0.push(':');
        value.write(&mut self.0);
        self.0.push('}');
        self
    }

    /// Joins two objects, neither of them empty.
    pub fn and(mut self, other: Json) -> Json {
        self.0.pop();
        self.0.push(',');
        self.0.push_str(&other.0[1..]);
        self
    }

    pub fn of(value: impl ToJson) -> Json {
        let mut out = String::new();
        value.write(&mut out);
        Json(out)
    }
}

impl ToJson for Json {
    fn write(&self, out: &mut String) {
        out.push_str(&self.0);
    }
}

macro_rules! written_as_displayed {
    ($($ty:ty),*) => {$(
        impl ToJson for $ty {
            fn write(&self, out: &mut String) {
                write!(out, "{self}").unwrap();
            }
        }
    )*};
}
written_as_displayed!(bool, usize, u64, u128, i32, i128);

impl ToJson for str {
    fn write(&self, out: &mut String) {
        out.push('"');
        for c in self.chars() {
            match c {
                '"' | '\\' | ..' ' => write!(out, "\\u{:04x}", c as u32).unwrap(),
                _ => out.push(c),
            }
        }
        out.push('"');
    }
}

impl ToJson for String {
    fn write(&self, out: &mut String) {
        self.as_str().write(out);
    }
}

impl<T: ToJson + ?Sized> ToJson for &T {
    fn write(&self, out: &mut String) {
        (**self).write(out);
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn write(&self, out: &mut String) {
        match self {
            Some(value) => value.write(out),
            None => out.push_str("null"),
        }
    }
}

impl<T: ToJson> ToJson for [T] {
    fn write(&self, out: &mut String) {
        out.push('[');
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                out.push(',');
            }
            item.write(out);
        }
        out.push(']');
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn write(&self, out: &mut String) {
        self.as_slice().write(out);
    }
}

impl<A: ToJson, B: ToJson> ToJson for (A, B) {
    fn write(&self, out: &mut String) {
        array![self.0, self.1].write(out);
    }
}
