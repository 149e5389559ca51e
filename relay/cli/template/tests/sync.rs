#[test]
fn every_machine_agrees() {
    warpback_core::sync_test::<game::Dots>();
}
