//! Ending work early.

/// A switch that ends a simulation's work early. Its clones share the switch.
///
/// ```
/// use sim::{Cancel, ErrorKind, Grid, Options, Simulation};
///
/// let cancel = Cancel::new();
/// let options = Options::new().rule("life").workers(2).cancel(&cancel);
/// let mut simulation = Simulation::new(&Grid::from_cells(8, 8, vec![1; 64])?, &options)?;
/// let stepping = std::thread::spawn(move || simulation.step(u64::MAX));
/// cancel.cancel();
/// assert_eq!(stepping.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), sim::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub(super) sim_model::Cancel);

impl Cancel {
    /// A switch that is off.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Has the work end soon, with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled). There is no way back.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}
