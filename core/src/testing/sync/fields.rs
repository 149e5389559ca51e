//! Flattens a value into named fields, so that the sync test can say where two values differ.

use ciborium::Value;
use serde::Serialize;

/// Each plain value under its path, such as `balls[2].speed`, in the order in which serde gives them.
#[derive(Default, PartialEq)]
pub struct Fields(Vec<(String, String)>);

impl Fields {
    /// Flattens a value. `root` is the name to use if it has no fields of its own.
    pub fn of(root: &str, value: &impl Serialize) -> Self {
        let mut fields = Self::default();
        match tree(value) {
            named @ Value::Map(_) => fields.walk(String::new(), &named),
            other => fields.walk(root.into(), &other),
        }
        fields
    }

    pub fn push(&mut self, path: String, value: String) {
        self.0.push((path, value));
    }

    /// Describes the first difference, in the form "`a.b` is 1 `here`, but 2 `there`".
    pub fn difference(&self, here: &str, other: &Self, there: &str) -> String {
        let at = self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count();
        let Some((path, _)) = self.0.get(at).or(other.0.get(at)) else {
            return format!("its bytes {here} are not those {there}");
        };
        let (own, others) = (self.value(path), other.value(path));
        if own == others {
            return format!("`{path}` comes in one order {here}, and in another {there}");
        }
        format!("`{path}` is {own} {here}, but {others} {there}")
    }

    /// Whether the two have the same fields, but for their order.
    pub fn is_shuffle_of(&self, other: &Self) -> bool {
        let values = |fields: &Self| {
            let mut values: Vec<_> = fields.0.iter().map(|(_, value)| value.clone()).collect();
            values.sort();
            values
        };
        values(self) == values(other)
    }

    pub fn first_nan(&self) -> Option<&str> {
        self.0.iter().find(|(_, value)| value == "NaN").map(|(path, _)| path.as_str())
    }

    fn value(&self, path: &str) -> &str {
        self.0.iter().find(|(own, _)| own == path).map_or("missing", |(_, value)| value)
    }

    fn walk(&mut self, path: String, value: &Value) {
        match value {
            Value::Array(items) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| self.walk(format!("{path}[{index}]"), item));
            }
            Value::Map(entries) => {
                for (key, entry) in entries {
                    let path = match key {
                        Value::Text(name) if path.is_empty() => name.clone(),
                        Value::Text(name) => format!("{path}.{name}"),
                        key => format!("{path}[{}]", plain(key)),
                    };
                    self.walk(path, entry);
                }
            }
            value => self.push(path, plain(value)),
        }
    }
}

/// Whether there is a NaN anywhere in a value. This is quicker than listing its fields.
pub fn has_nan(value: &impl Serialize) -> bool {
    fn search(value: &Value) -> bool {
        match value {
            Value::Float(number) => number.is_nan(),
            Value::Array(items) => items.iter().any(search),
            Value::Map(entries) => entries.iter().any(|(_, entry)| search(entry)),
            _ => false,
        }
    }
    search(&tree(value))
}

fn tree(value: &impl Serialize) -> Value {
    Value::serialized(value).unwrap_or(Value::Null)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Integer(number) => i128::from(*number).to_string(),
        // Most are f32, which would show with digits that they do not have.
        Value::Float(number) if f64::from(*number as f32) == *number => format!("{:?}", *number as f32),
        Value::Float(number) => format!("{number:?}"),
        Value::Bool(flag) => flag.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::Null => "None".into(),
        Value::Array(items) => format!("({})", items.iter().map(plain).collect::<Vec<_>>().join(", ")),
        other => format!("{other:?}"),
    }
}
