//! The jobs that users do, each a use of the judge.
//!
//! The command line and the library start alike: they load a [`ProblemSet`], start a [`Session`]
//! on it with their [`Options`], and hand that to a job. Nothing here prints. A job returns its
//! results, and sends an [`Event`] for what happens on the way.

pub mod audit;
pub mod changes;
pub mod class;
pub mod diagnose;
mod events;
mod format_generator;
pub mod generate;
mod growth;
pub mod infer;
mod inputs;
mod interim;
pub mod listen;
mod making;
pub mod new_folder;
pub mod record;
pub mod regen;
pub mod run;
pub mod scaffold;
pub mod secrecy;
mod session;
pub mod similar;
mod solutions;
pub mod stress;
mod suites;
mod timing;
pub mod tryout;
pub mod update;
pub mod verify;

pub use self::events::{Event, Events, Silent, Stage};
pub use self::session::{Options, ProblemSet, Purpose, Session};
