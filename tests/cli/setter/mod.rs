//! A problem setter's commands: init, add, regen, gen and verify.

mod generate;
mod regen;
mod scaffold;
mod verify;
