//! One quantity against the workers, for every series.

use sim_io::palette::{Color, DISTINCT, blend};
use sim_model::wording::count;

use crate::chart::axis::Axis;
use crate::chart::canvas::{Anchor, Canvas, Font, GREY, INK, Key, Rect, Stroke, WHITE};
use crate::chart::panel::Panel;
use crate::scale::fit::{Fit, Law};
use crate::scale::row::{Flag, Row, Timing};

pub const IDEAL: Stroke = Stroke { color: [0x99; 3], width: 1.3, dashes: "7 5" };
pub const BUSY: Color = [0xd0, 0x10, 0x20];
/// The most alike are furthest apart, and there is no yellow, which is faint on white.
const COLORS: [Color; 7] =
    [DISTINCT[1], DISTINCT[2], DISTINCT[4], DISTINCT[6], DISTINCT[5], DISTINCT[3], INK];

pub fn fitted(color: Color) -> Stroke {
    Stroke { color, width: 1.8, dashes: "2 3" }
}

pub fn stepping(color: Color) -> Stroke {
    Stroke::solid(blend(color, WHITE, 2, 5), 1.0)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Time,
    Speedup,
    Efficiency,
}

impl Quantity {
    /// At the median run, and at the fastest and the slowest.
    fn of(self, timing: &Timing) -> Option<[f64; 3]> {
        let seconds = [timing.median, timing.min, timing.max];
        let at_median = match self {
            Quantity::Time => return Some(seconds),
            Quantity::Speedup => timing.speedup?,
            Quantity::Efficiency => 100.0 * timing.efficiency?,
        };
        Some(seconds.map(|seconds| at_median * timing.median / seconds))
    }
}

/// A series, as it is drawn.
pub struct Curve<'a> {
    pub number: usize,
    pub rows: &'a [Row<'a>],
    pub fit: &'a Fit<'a>,
    /// Whether stepping alone is drawn, and the fit and the ideal in every panel.
    pub is_detailed: bool,
}

impl Curve<'_> {
    fn color(&self) -> Color {
        COLORS[self.number % COLORS.len()]
    }

    pub fn key(&self) -> Key {
        Key::Marker { shape: self.number, color: self.color(), fill: self.color() }
    }

    pub fn name(&self) -> String {
        let label = Some(self.rows[0].label()).filter(|label| !label.is_empty()).unwrap_or("measured".into());
        label + &self.serial_fraction().map(|fraction| format!(" (f = {fraction:.3})")).unwrap_or_default()
    }

    /// Only one that the law allows: a superlinear series has none, nor one that got slower.
    pub fn serial_fraction(&self) -> Option<f64> {
        self.fit.serial_fraction.filter(|fraction| (0.0..=1.0).contains(fraction))
    }

    /// The rows that have the quantity for the whole run.
    fn points(&self, quantity: Quantity) -> impl Iterator<Item = (&Row<'_>, [f64; 3])> {
        self.rows.iter().filter_map(move |row| Some((row, quantity.of(row.whole.as_ref()?)?)))
    }

    fn stepping_points(&self, quantity: Quantity) -> impl Iterator<Item = (f64, f64)> {
        let rows = self.rows.iter().filter(|_| self.is_detailed);
        rows.filter_map(move |row| Some((row.workers as f64, quantity.of(row.stepping.as_ref()?)?[0])))
    }

    /// What the series' law gives over the counts that were fitted, or else the ideal over all of them.
    fn model(&self, quantity: Quantity, serial_fraction: Option<f64>) -> Option<Vec<(f64, f64)>> {
        const STEPS: u8 = 32;
        let baseline = self.rows.iter().find(|row| row.setting.processes == row.experiment.baseline)?;
        let seconds = baseline.whole.as_ref()?.median;
        let is_covered = |row: &&Row| serial_fraction.is_none() || !row.is(Flag::Oversubscribed);
        let workers = || self.rows.iter().filter(is_covered).map(|row| row.workers);
        let (fewest, most) = (workers().min()? as f64, workers().max()? as f64);
        let point = |step: u8| {
            let workers = fewest * (most / fewest).powf(f64::from(step) / f64::from(STEPS));
            let ratio = workers / baseline.workers as f64;
            let speedup = self.fit.model.speedup(serial_fraction.unwrap_or(0.0), ratio);
            match quantity {
                Quantity::Time if self.fit.model == Law::Gustafson => (workers, seconds * ratio / speedup),
                Quantity::Time => (workers, seconds / speedup),
                Quantity::Speedup => (workers, speedup),
                Quantity::Efficiency => (workers, 100.0 * speedup / ratio),
            }
        };
        Some((0..=STEPS).map(point).collect())
    }

    fn draw_lines(&self, canvas: &mut Canvas, panel: &Panel, quantity: Quantity) {
        let mut line =
            |points: Vec<(f64, f64)>, stroke| canvas.line(points.into_iter().map(|it| panel.at(it)), stroke);
        let fraction = self.serial_fraction().filter(|_| self.is_detailed || quantity == Quantity::Speedup);
        let fit = fraction.and_then(|_| self.model(quantity, fraction));
        line(fit.unwrap_or_default(), fitted(self.color()));
        line(self.stepping_points(quantity).collect(), stepping(self.color()));
        let medians = self.points(quantity).map(|(row, [median, ..])| (row.workers as f64, median));
        line(medians.collect(), Stroke::solid(self.color(), 2.2));
    }

    fn draw_points(&self, canvas: &mut Canvas, panel: &Panel, quantity: Quantity) {
        let color = self.color();
        for (row, values) in self.points(quantity) {
            let [point, (x, one_end), (_, other_end)] =
                values.map(|value| panel.at((row.workers as f64, value)));
            let cap = |y: f64| [(x - 5.0, y), (x + 5.0, y), (x, y)];
            let bar = cap(one_end).into_iter().chain(cap(other_end).into_iter().rev());
            canvas.line(bar, Stroke::solid(color, 1.2));
            canvas.marker(
                point,
                self.number,
                color,
                if row.is(Flag::Oversubscribed) { WHITE } else { color },
            );
            if row.is(Flag::Busy) {
                canvas.ring(point, BUSY);
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, frame: Rect, curves: &[Curve], quantity: Quantity) {
    let with_ideal = curves.iter().filter(|curve| curve.is_detailed || quantity != Quantity::Time);
    let mut ideals: Vec<_> = with_ideal.filter_map(|curve| curve.model(quantity, None)).collect();
    ideals.dedup();
    let mut values: Vec<f64> = ideals.iter().flatten().map(|point| point.1).collect();
    for curve in curves {
        values.extend(curve.points(quantity).flat_map(|(_, values)| values));
        values.extend(curve.stepping_points(quantity).map(|point| point.1));
    }
    let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(1.0));
    let is_weak = curves.iter().all(|curve| curve.fit.model == Law::Gustafson);
    let y = match quantity {
        Quantity::Time => Axis::logarithmic("Seconds", (low, high)),
        Quantity::Speedup => {
            Axis::logarithmic(if is_weak { "Scaled speed-up" } else { "Speed-up" }, (low, high))
        }
        Quantity::Efficiency => Axis::linear("Efficiency (%)", (0.0, 1.08 * high.max(100.0)), 8, 1.0),
    };
    let mut counts: Vec<usize> = curves.iter().flat_map(|curve| curve.rows).map(|row| row.workers).collect();
    counts.sort();
    counts.dedup();
    let panel = Panel::draw(canvas, frame, Axis::of_counts("Workers", &counts), y);
    draw_last_core(canvas, &panel, curves);
    for ideal in ideals {
        canvas.line(ideal.into_iter().map(|point| panel.at(point)), IDEAL);
    }
    curves.iter().for_each(|curve| curve.draw_lines(canvas, &panel, quantity));
    curves.iter().for_each(|curve| curve.draw_points(canvas, &panel, quantity));
}

/// Marks where the workers begin to share physical cores, if that is the same place for every series.
fn draw_last_core(canvas: &mut Canvas, panel: &Panel, curves: &[Curve]) {
    let mut rows = curves.iter().flat_map(|curve| curve.rows);
    let cores =
        rows.clone().find(|row| row.is(Flag::SharedCores)).and_then(|row| row.experiment.physical_cores);
    if let Some(cores) = cores.filter(|_| rows.all(|row| row.experiment.physical_cores == cores)) {
        let (x, top) = panel.at((cores as f64, panel.y.high));
        canvas.line([(x, top), (x, panel.area.bottom)], Stroke::solid(GREY, 1.0));
        canvas.text((x, top - 9.0), Anchor::Middle, Font::NOTE, &count(cores, "core"));
    }
}
