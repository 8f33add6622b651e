//! Records the compiler and the profile, which `host.json` states.

use std::env;
use std::process::Command;

fn main() {
    let setting = |name| env::var(name).unwrap_or_default();
    let output = Command::new(setting("RUSTC")).arg("--version").output();
    let compiler = output.map(|output| output.stdout).unwrap_or_default();
    println!("cargo::rustc-env=QUEENSIDE_COMPILER={}", String::from_utf8_lossy(&compiler).trim());
    println!("cargo::rustc-env=QUEENSIDE_PROFILE={}", setting("PROFILE"));
    println!("cargo::rerun-if-changed=build.rs");
}
