//! Noticing that we stood still, as after Ctrl-Z or in a frozen container.

use std::time::{Duration, Instant};

use super::Disturbance;
use crate::os;

/// Whoever watches a program looks at it several times in this span, unless it is paused.
const LONGEST_GAP: Duration = Duration::from_millis(60);
/// Less than this is the jitter of a busy machine.
const LEAST_PAUSE: Duration = Duration::from_millis(250);
/// The wall limit leaves a program room to lose this part of its time.
const HARMLESS_PART: u32 = 4;

/// Adds up the gaps between the ticks of a loop that never waits for long.
pub struct PauseClock {
    started: Instant,
    last_tick: Instant,
    /// The ticking thread's own, since the time that it works is no pause.
    cpu_at_last_tick: Duration,
    paused: Duration,
}

impl PauseClock {
    pub fn since(started: Instant) -> Self {
        Self {
            started,
            last_tick: started,
            cpu_at_last_tick: os::thread_cpu_time(),
            paused: Duration::ZERO,
        }
    }

    pub fn tick(&mut self) {
        let now = Instant::now();
        let cpu = os::thread_cpu_time();
        let worked = cpu.saturating_sub(self.cpu_at_last_tick);
        let gap = (now - self.last_tick).saturating_sub(worked);
        if gap > LONGEST_GAP {
            self.paused += gap;
        }
        self.last_tick = now;
        self.cpu_at_last_tick = cpu;
    }

    /// The pause up to now, if it was long enough to cost a program its case.
    pub fn disturbance(mut self) -> Option<Disturbance> {
        self.tick();
        let harmless = LEAST_PAUSE.max(self.started.elapsed() / HARMLESS_PART);
        (self.paused > harmless).then_some(Disturbance::Paused(self.paused))
    }
}
