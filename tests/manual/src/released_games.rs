//! Games that were written against the release still compile against the kit, and pass their tests.

// Frozen code cannot follow a new lint, and may use what has since been deprecated.
#![allow(warnings, clippy::all)]

use warpback_core::sync_test;

mod blocks {
    include!(concat!(env!("OUT_DIR"), "/released.rs"));
}

#[rustfmt::skip]
#[path = "../../released/0.1.0/examples"]
mod examples {
    #[path = "dots/src/lib.rs"]
    mod dots;
    #[path = "four/src/lib.rs"]
    mod four;
    #[path = "tag/src/lib.rs"]
    mod tag;

    include!("../../released/0.1.0/examples/host/src/tests.rs");
}

/// The other recipes change only the view, the host or the tests.
#[test]
fn the_recipes_that_change_the_rules_agree_on_every_machine() {
    sync_test::<blocks::recipe_0::Dots>();
    sync_test::<blocks::recipe_1::Dots>();
    sync_test::<blocks::recipe_4::Dots>();
    sync_test::<blocks::recipe_5::Dots>();
}
