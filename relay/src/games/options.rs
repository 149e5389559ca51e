//! A game's options, as the pages and the admin's page are told of them.

use serde_json::{Value, json};
use warpback_core::{RoomOption, driver::OptionKind};

/// Returns a list of `RoomOption` in `www/room-options.d.ts`.
pub fn describe_options(options: &[RoomOption]) -> Value {
    options.iter().map(describe).collect()
}

fn describe(option: &RoomOption) -> Value {
    let label = |[english, japanese]: [&str; 2]| json!({ "en": english, "ja": japanese });
    let mut described = match option.kind {
        OptionKind::Switch => json!({ "type": "switch" }),
        OptionKind::Number(least, most) => json!({ "type": "number", "min": least, "max": most }),
        OptionKind::Choice(choices) => {
            let choices =
                choices.iter().map(|choice| json!({ "value": choice.value, "label": label(choice.label) }));
            json!({ "type": "choice", "choices": Value::from_iter(choices) })
        }
    };
    described["key"] = option.key.into();
    described["label"] = label(option.label);
    described["default"] = option.write(option.default).into();
    described["in_private"] = option.write(option.in_private).into();
    described
}
