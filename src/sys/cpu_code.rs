//! The code by which the system knows the CPU.

/// What older result folders have in place of [`cpu_name`](super::cpu_name). On Arm it is the
/// numbers of the maker and of the design, as in `Arm 0x41 part 0xd0c`.
#[cfg(target_os = "linux")]
pub(crate) fn cpu_code() -> Option<String> {
    let cpus = <procfs::CpuInfo as procfs::Current>::current().ok()?;
    let field = |name| cpus.get_field(0, name);
    match field("model name") {
        Some(name) => Some(name.into()),
        None => Some(format!("Arm {} part {}", field("CPU implementer")?, field("CPU part")?)),
    }
}

/// What older result folders have in place of [`cpu_name`](super::cpu_name) on Windows, such as
/// `AMD64 Family 25 Model 1 Stepping 1, AuthenticAMD`.
#[cfg(not(target_os = "linux"))]
pub(crate) fn cpu_code() -> Option<String> {
    std::env::var("PROCESSOR_IDENTIFIER").ok()
}
