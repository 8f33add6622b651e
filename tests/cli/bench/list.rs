//! The commands that name the solvers: `list` and `completions`.

use serde_json::Value;

use crate::driver::run;

#[test]
fn list_names_every_solver() {
    let solvers: Vec<Value> = serde_json::from_str(&run("list --json").output()).unwrap();
    assert!(
        solvers.iter().any(|solver| solver["workload"] == "queens" && solver["name"] == "bitboard")
    );
    let text = run("list").output();
    assert!(solvers.iter().all(|solver| text.contains(solver["description"].as_str().unwrap())));
}

#[test]
fn completions_offer_commands_and_solvers() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&format!("completions {shell}")).output();
        assert!(script.contains("diff") && script.contains("bitboard"), "{shell}");
    }
}
