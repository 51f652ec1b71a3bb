//! Link flags that shorten start-up, which is most of the time that a small shader takes.
//! The C library stays shared, since `run` loads the Vulkan driver.

fn main() {
    let target = |key| std::env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        // See `start.rs`.
        println!("cargo::rustc-link-arg-bins=-Wl,--wrap=pow");
        // The unwinder, in place of loading libgcc_s.
        println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=gcc_eh");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
