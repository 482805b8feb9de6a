//! One `Step` request: the band advances, and its time, messages and populations are counted on the way.

use std::io;
use std::time::Duration;

use sim_kernel::{Kernel, Populations};

use crate::band::Band;
use crate::halo::{Alone, HaloMessages, Transport};
use crate::protocol::{CountSchedule, Totals};
use crate::trace::{self, Activity, Recorder};

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(100);

/// Hears now and then how many generations of a step are done. An error from it ends the step.
pub type Heartbeat<'a> = dyn FnMut(u64) -> io::Result<()> + 'a;

/// Stands between a stepping band and its transport.
pub struct Step<'a, 'b> {
    /// `None` for a worker that is alone.
    transport: Option<&'a mut (dyn Transport + Send + 'static)>,
    totals: &'a mut Totals,
    recorder: &'a mut Recorder,
    heartbeat: &'a mut Heartbeat<'b>,
    last_beat: Duration,
    computing_since: Duration,
    done: u64,
}

impl<'a, 'b> Step<'a, 'b> {
    pub fn new(
        transport: Option<&'a mut (dyn Transport + Send + 'static)>,
        totals: &'a mut Totals,
        recorder: &'a mut Recorder,
        heartbeat: &'a mut Heartbeat<'b>,
    ) -> Step<'a, 'b> {
        let now = trace::now();
        Step { transport, totals, recorder, heartbeat, last_beat: now, computing_since: now, done: 0 }
    }

    /// Returns the band's cells in each state, for each generation that `census` picks.
    pub fn run(
        mut self,
        kernel: &Kernel,
        band: &mut Band,
        generations: u64,
        census: Option<CountSchedule>,
    ) -> io::Result<Vec<u64>> {
        let mut populations =
            census.map(|CountSchedule { first, every }| band.populations(kernel, first, every));
        while self.done < generations {
            let remaining = generations - self.done;
            self.done += band.advance(kernel, &mut self, remaining, populations.as_mut())?;
            self.beat(trace::now())?;
        }
        self.stop_computing();
        Ok(populations.map(Populations::into_counts).unwrap_or_default())
    }

    fn stop_computing(&mut self) -> Duration {
        let now = trace::now();
        self.totals.compute += now - self.computing_since;
        self.recorder.record(Activity::Compute, self.computing_since, now);
        now
    }

    fn beat(&mut self, now: Duration) -> io::Result<()> {
        if now - self.last_beat < HEARTBEAT_INTERVAL {
            return Ok(());
        }
        self.last_beat = now;
        (self.heartbeat)(self.done)
    }
}

impl Transport for Step<'_, '_> {
    fn exchange(&mut self, messages: &mut HaloMessages) -> io::Result<()> {
        if self.transport.is_none() {
            // A copy within one band is no message.
            return Alone.exchange(messages);
        }
        let start = self.stop_computing();
        self.transport.iter_mut().try_for_each(|transport| transport.exchange(messages))?;
        self.computing_since = trace::now();
        self.totals.wait += self.computing_since - start;
        self.recorder.record(Activity::HaloWait, start, self.computing_since);
        for message in messages.iter().flatten().filter(|message| message.is_through()) {
            self.totals.messages_sent += 1;
            self.totals.bytes_sent += message.outgoing.len() as u64;
        }
        self.beat(self.computing_since)
    }
}
