//! The page is compiled into the binary, so a change to it must cause a new build.

fn main() {
    println!("cargo::rerun-if-changed=web/page");
}
