//! One series as it is drawn: its measured points, and the lines of its fit and of ideal scaling.

use sim_engine::MOST_WORKERS;
use sim_io::palette::{Color, DISTINCT, blend};

use super::quantity::{ErrorBar, Quantity};
use crate::chart::canvas::{Canvas, INK, LegendKey, PixelPoint, RED, Stroke, WHITE};
use crate::chart::panel::Panel;
use crate::scale::fit::Law;
use crate::scale::flag::Flag;
use crate::scale::row::ScaleRow;
use crate::scale::summary::SeriesFigures;
use crate::scale::timing::TimeKind;

/// The colour of the ring round a point that was measured on a busy machine.
pub const BUSY_COLOR: Color = RED;
/// The colours of the series. The most alike are furthest apart, and there is no yellow, which is faint on
/// white.
const SERIES_COLORS: [Color; 7] =
    [DISTINCT[1], DISTINCT[2], DISTINCT[4], DISTINCT[6], DISTINCT[5], DISTINCT[3], INK];
/// The curve of a law is drawn as this many straight pieces.
const LAW_PIECES: u8 = 32;
/// How far the caps of an error bar reach to either side, in pixels.
const CAP_REACH: f64 = 5.0;
/// A marker keeps so many pixels from the others, if moving by that many at most will do it.
const MARKER_DISTANCE: f64 = 4.0;
const FURTHEST_MOVE: f64 = 16.0;

pub const IDEAL_STROKE: Stroke = Stroke { color: [0x99; 3], width: 1.3, dashes: "7 5" };

/// The dotted line of a fitted law.
pub fn fit_stroke(color: Color) -> Stroke {
    Stroke { color, width: 1.8, dashes: "2 3" }
}

/// The thin, pale line of the stepping alone.
pub fn stepping_stroke(color: Color) -> Stroke {
    Stroke::solid(blend(color, WHITE, 2, 5), 1.0)
}

/// The line that leads from the measured points through the predicted ones.
fn prediction_stroke(color: Color) -> Stroke {
    Stroke { color, width: 1.4, dashes: "9 3 2 3" }
}

/// A point of a line, in the units of the axes.
#[derive(Clone, Copy, PartialEq)]
pub struct ScalingPoint {
    workers: f64,
    pub value: f64,
}

/// Joins `points` by a line in `panel`.
pub fn draw_line(canvas: &mut Canvas, panel: &Panel, points: &[ScalingPoint], stroke: Stroke) {
    canvas.line(points.iter().map(|point| panel.at((point.workers, point.value))), stroke);
}

/// The line through the medians of one `kind` of time in `rows`.
fn line_through<'a>(
    rows: impl Iterator<Item = &'a ScaleRow<'a>>,
    quantity: Quantity,
    kind: TimeKind,
) -> Vec<ScalingPoint> {
    let mut points = Vec::new();
    for row in rows {
        if let Some(bar) = quantity.in_row(row, kind) {
            points.push(ScalingPoint { workers: row.workers as f64, value: bar.median });
        }
    }
    points
}

/// A series, and how it is drawn.
pub struct Curve<'a> {
    pub series: SeriesFigures<'a>,
    /// Its place among the series, which picks its colour and the shape of its markers.
    pub index: usize,
    /// Whether the stepping alone is drawn too, and the fit and the ideal in every panel.
    pub is_detailed: bool,
}

impl Curve<'_> {
    fn color(&self) -> Color {
        SERIES_COLORS[self.index % SERIES_COLORS.len()]
    }

    /// The sign that stands for the curve in the legend.
    pub fn legend_key(&self) -> LegendKey {
        LegendKey::Marker { shape: self.index, color: self.color(), fill: self.color() }
    }

    pub fn is_serial(&self) -> bool {
        self.series.rows[0].setting.series.is_serial()
    }

    fn measured_rows(&self) -> impl Iterator<Item = &ScaleRow<'_>> {
        self.series.rows.iter().filter(|row| !row.is(Flag::Predicted))
    }

    /// The curve's name in the legend, such as `pipe (f = 0.042)`.
    pub fn legend_name(&self) -> String {
        let mut name = self.series.name();
        if let Some(fraction) = self.serial_fraction() {
            name += &format!(" (f = {fraction:.3})");
        }
        name
    }

    /// The fitted serial fraction, if the times bear it.
    pub fn serial_fraction(&self) -> Option<f64> {
        self.series.fit.supported_fraction()
    }

    /// Whether the figure has a line for this series' stepping alone.
    pub fn shows_stepping(&self) -> bool {
        self.is_detailed && self.series.rows.iter().any(|row| row.stepping.is_some())
    }

    /// Every value of its rows that is drawn, so that the axis can be made to hold them.
    pub fn values(&self, quantity: Quantity) -> Vec<f64> {
        let mut values = Vec::new();
        for row in self.series.rows {
            if let Some(bar) = quantity.in_row(row, TimeKind::WholeRun) {
                values.extend([bar.median, bar.fastest, bar.slowest]);
            }
        }
        values.extend(self.stepping_line(quantity).iter().map(|point| point.value));
        values
    }

    /// The line through the medians of the stepping alone. It is empty unless the curve is detailed.
    fn stepping_line(&self, quantity: Quantity) -> Vec<ScalingPoint> {
        if self.is_detailed {
            line_through(self.measured_rows(), quantity, TimeKind::Stepping)
        } else {
            Vec::new()
        }
    }

    /// The line through the predicted points, from the last fitted one before them.
    fn prediction_line(&self, quantity: Quantity) -> Vec<ScalingPoint> {
        let predicted_rows = self.series.rows.iter().filter(|row| row.is(Flag::Predicted));
        let Some(first) = predicted_rows.clone().next() else { return Vec::new() };
        let start = self.series.rows.iter().rfind(|row| row.is_fitted() && row.workers < first.workers);
        line_through(start.into_iter().chain(predicted_rows), quantity, TimeKind::WholeRun)
    }

    /// The line of ideal scaling, which has no serial fraction, over all the numbers of workers.
    pub fn ideal_line(&self, quantity: Quantity) -> Option<Vec<ScalingPoint>> {
        let rows_in_panel =
            self.series.rows.iter().filter(|row| quantity.in_row(row, TimeKind::WholeRun).is_some());
        let worker_counts: Vec<usize> = rows_in_panel.map(|row| row.workers).collect();
        let point =
            |workers: usize, value: usize| ScalingPoint { workers: workers as f64, value: value as f64 };
        match quantity {
            Quantity::Time if !self.is_detailed => None,
            Quantity::Time | Quantity::Speedup | Quantity::Efficiency => {
                self.law_line(quantity, 0.0, &worker_counts)
            }
            Quantity::AbsoluteSpeedup => {
                Some(worker_counts.iter().map(|&workers| point(workers, workers)).collect())
            }
            Quantity::BusyCores => {
                let cpus = self.series.rows[0].experiment.cores?;
                let fewest = *worker_counts.first()?;
                let most = *worker_counts.last()?;
                // The axis of the workers is logarithmic, so the rising part is a curve.
                let counts = (fewest..=cpus.min(most).min(MOST_WORKERS)).chain([most]);
                Some(counts.map(|workers| point(workers, workers.min(cpus))).collect())
            }
        }
    }

    /// The line of the fitted law, over the numbers of workers that were fitted.
    fn fitted_line(&self, quantity: Quantity) -> Option<Vec<ScalingPoint>> {
        if !self.is_detailed && quantity != Quantity::Speedup {
            return None;
        }
        let fitted_rows = self.series.rows.iter().filter(|row| row.is_fitted());
        let worker_counts: Vec<usize> = fitted_rows.map(|row| row.workers).collect();
        self.law_line(quantity, self.serial_fraction()?, &worker_counts)
    }

    /// What the series' law predicts, from the smallest to the largest of `worker_counts`.
    fn law_line(
        &self,
        quantity: Quantity,
        serial_fraction: f64,
        worker_counts: &[usize],
    ) -> Option<Vec<ScalingPoint>> {
        let law = self.series.fit.model;
        let baseline = self.series.rows.iter().find(|row| row.is_baseline())?;
        let baseline_seconds = baseline.whole?.median;
        let fewest = *worker_counts.iter().min()? as f64;
        let most = *worker_counts.iter().max()? as f64;

        let mut points = Vec::new();
        for piece in 0..=LAW_PIECES {
            // The axis of the workers is logarithmic, so equal factors make equal pieces.
            let workers = fewest * (most / fewest).powf(f64::from(piece) / f64::from(LAW_PIECES));
            let ratio = workers / baseline.workers as f64;
            let speedup = law.speedup(serial_fraction, ratio);
            let value = match quantity {
                // Under weak scaling, the job is `ratio` times as large as the baseline's.
                Quantity::Time if law == Law::Gustafson => baseline_seconds * ratio / speedup,
                Quantity::Time => baseline_seconds / speedup,
                Quantity::Speedup => speedup,
                Quantity::Efficiency => 100.0 * speedup / ratio,
                Quantity::AbsoluteSpeedup | Quantity::BusyCores => return None,
            };
            points.push(ScalingPoint { workers, value });
        }
        Some(points)
    }

    /// Draws the lines of the fit, of the stepping alone, of the prediction, and of the whole run.
    pub fn draw_lines(&self, canvas: &mut Canvas, panel: &Panel, quantity: Quantity) {
        let color = self.color();
        let medians = line_through(self.measured_rows(), quantity, TimeKind::WholeRun);
        if let Some(points) = self.fitted_line(quantity) {
            draw_line(canvas, panel, &points, fit_stroke(color));
        }
        draw_line(canvas, panel, &self.stepping_line(quantity), stepping_stroke(color));
        draw_line(canvas, panel, &self.prediction_line(quantity), prediction_stroke(color));
        draw_line(canvas, panel, &medians, Stroke::solid(color, 2.2));
        // The serial program's one point is the level that all others have to beat.
        if self.is_serial()
            && let [ScalingPoint { value, .. }] = medians[..]
        {
            let level = [panel.x.low, panel.x.high].map(|workers| ScalingPoint { workers, value });
            draw_line(canvas, panel, &level, Stroke::solid(color, 1.0));
        }
    }

    /// Draws a marker and an error bar for each setting that has the quantity. `taken` has the places of the panel's
    /// markers so far. One that would hide another moves a little to the right.
    pub fn draw_points(
        &self,
        canvas: &mut Canvas,
        panel: &Panel,
        quantity: Quantity,
        taken: &mut Vec<PixelPoint>,
    ) {
        for row in self.series.rows {
            let Some(bar) = quantity.in_row(row, TimeKind::WholeRun) else { continue };
            let (mut x, y) = panel.at((row.workers as f64, bar.median));
            let furthest = x + FURTHEST_MOVE;
            while x < furthest && taken.iter().any(|other| (other.0 - x).hypot(other.1 - y) < MARKER_DISTANCE)
            {
                x += 1.0;
            }
            taken.push((x, y));
            self.draw_error_bar(canvas, panel, x, bar);
            self.draw_marker(canvas, (x, y), row);
        }
    }

    /// Draws the bar at `x` in one stroke: one cap, back to its middle, along the bar, and the other cap.
    fn draw_error_bar(&self, canvas: &mut Canvas, panel: &Panel, x: f64, bar: ErrorBar) {
        let (_, fastest_y) = panel.at((panel.x.low, bar.fastest));
        let (_, slowest_y) = panel.at((panel.x.low, bar.slowest));
        // The caps of a shorter bar would only blur the marker.
        if (slowest_y - fastest_y).abs() < CAP_REACH {
            return;
        }
        let path = [
            (x - CAP_REACH, fastest_y),
            (x + CAP_REACH, fastest_y),
            (x, fastest_y),
            (x, slowest_y),
            (x + CAP_REACH, slowest_y),
            (x - CAP_REACH, slowest_y),
        ];
        canvas.line(path, Stroke::solid(self.color(), 1.2));
    }

    /// The marker is a cross for a prediction, hollow if there were more workers than CPUs, and ringed if the machine
    /// was busy.
    fn draw_marker(&self, canvas: &mut Canvas, position: PixelPoint, row: &ScaleRow) {
        let fill = if row.is(Flag::Oversubscribed) { WHITE } else { self.color() };
        if row.is(Flag::Predicted) {
            canvas.cross(position, self.color());
        } else {
            canvas.marker(position, self.index, self.color(), fill);
        }
        if row.is(Flag::Busy) {
            canvas.ring(position, BUSY_COLOR);
        }
    }
}
