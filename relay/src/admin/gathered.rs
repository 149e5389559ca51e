//! Joins the answers that the relays of a cluster give to one question.

use super::error::AdminError;
use serde_json::{Map, Value};

/// The answers of all the relays as one object, in which their lists are joined and their numbers added.
#[derive(Default)]
pub struct Gathered(Map<String, Value>);

impl Gathered {
    pub fn add(&mut self, relay: &str, answer: Value) {
        let Value::Object(answer) = answer else { return };
        for (key, mut value) in answer {
            for item in value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
                item.insert("relay".into(), relay.into());
            }
            match (self.0.entry(key).or_insert(Value::Null), value) {
                (Value::Array(all), Value::Array(more)) => all.extend(more),
                (all, more) if all.is_u64() && more.is_u64() => {
                    *all = all.as_u64().unwrap_or(0).saturating_add(more.as_u64().unwrap_or(0)).into();
                }
                (all, more) => *all = more,
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key)
    }

    /// Sorts a list by one of its items' numbers, the greatest first, and keeps the start of it.
    pub fn top(mut self, list: &str, by: &str, limit: Option<usize>) -> Self {
        if let Some(Value::Array(items)) = self.0.get_mut(list) {
            let number = |item: &Value| item[by].as_f64().unwrap_or(0.0);
            items.sort_by(|a, b| number(b).total_cmp(&number(a)));
            items.truncate(limit.unwrap_or(usize::MAX));
        }
        self
    }

    /// Fails unless some relay has answered with this key. The reason is then a relay's failure, or else `missing`.
    pub fn with(self, key: &str, missing: AdminError) -> Result<Self, AdminError> {
        match (self.get(key), self.get("failure").and_then(Value::as_str), self.get("unanswered")) {
            (Some(_), ..) => Ok(self),
            (None, Some(cause), _) => Err(AdminError::Failed(cause.into())),
            (None, None, Some(relays)) => {
                Err(AdminError::Failed(format!("these relays did not answer: {relays}")))
            }
            (None, None, None) => Err(missing),
        }
    }

    pub fn into_json(self) -> Value {
        self.0.into()
    }
}
