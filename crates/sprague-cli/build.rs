//! Tells Cargo what it cannot see for itself.

fn main() {
    // The page is compiled into the binary.
    println!("cargo::rerun-if-changed=web/page");
    // The limits of nesting assume the stack that Linux and macOS give, and Windows gives an eighth.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    }
}
