//! The site is embedded, so a change to it must rebuild this crate.

fn main() {
    println!("cargo::rerun-if-changed=../www");
}
