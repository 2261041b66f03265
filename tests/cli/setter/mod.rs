//! A problem setter's commands: init, add, regen, gen and verify.

mod generate;
#[cfg(target_os = "linux")]
mod killed;
mod regen;
mod scaffold;
mod verify;
