//! Rebuilds the package when a shader changes, since `include_dir!` cannot tell Cargo.

fn main() {
    println!("cargo::rerun-if-changed=glsl");
}
