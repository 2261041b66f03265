//! Stopping a run from another thread or from a signal handler.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    inherited: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// The flag for a signal handler to raise.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    /// A token that is cancelled with this one, or alone.
    pub fn child(&self) -> Self {
        Self {
            own: Arc::default(),
            inherited: self.inherited.iter().chain([&self.own]).cloned().collect(),
        }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.inherited
            .iter()
            .chain([&self.own])
            .any(|flag| flag.load(Ordering::SeqCst))
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}
