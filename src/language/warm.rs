//! Which languages can be kept warm for a search.

use super::Language;
use super::family::warm::WarmServer;

impl Language {
    /// Its family's server, if that suits its run command.
    pub fn warm_server(&self) -> Option<WarmServer> {
        let server = self.family().warm_server()?;
        (self.run().last()? == server.start).then_some(server)
    }
}
