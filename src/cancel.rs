//! Stopping a run from another thread or from a signal handler.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// A token that long work looks at now and then. Its clones are cancelled together, and for good.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    /// The flags of the tokens that this one descends from.
    inherited: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// The flag for a signal handler to raise.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    /// A token that is cancelled with this one, or alone.
    pub fn child(&self) -> Self {
        let mut inherited = self.inherited.clone();
        inherited.push(self.own.clone());
        Self {
            own: Arc::default(),
            inherited,
        }
    }

    /// Cancels this token and its children, but not its parent.
    pub fn cancel(&self) {
        self.own.store(true, Ordering::SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        let is_raised = |flag: &Arc<AtomicBool>| flag.load(Ordering::SeqCst);
        is_raised(&self.own) || self.inherited.iter().any(is_raised)
    }

    /// Fails with [`Error::Interrupted`] once it is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::Interrupted)
        } else {
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_descendants_and_no_parent() {
        let parent = Cancel::default();
        let child = parent.child();
        let grandchild = child.child();
        child.cancel();
        assert!(child.is_cancelled() && grandchild.is_cancelled());
        assert!(!parent.is_cancelled());
    }
}
