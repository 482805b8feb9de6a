//! One series as it is drawn: its measured points, and the lines of its fit and of ideal scaling.

use sim_io::palette::{Color, DISTINCT, blend};

use crate::chart::canvas::{Canvas, INK, LegendKey, Stroke, WHITE};
use crate::chart::panel::Panel;
use crate::scale::fit::Law;
use crate::scale::flag::Flag;
use crate::scale::row::ScaleRow;
use crate::scale::summary::SeriesFigures;
use crate::scale::timing::{TimeKind, Timing};

/// The colour of the ring round a point that was measured on a busy machine.
pub const BUSY_COLOR: Color = [0xd0, 0x10, 0x20];
/// The colours of the series. The most alike are furthest apart, and there is no yellow, which is faint on
/// white.
const SERIES_COLORS: [Color; 7] =
    [DISTINCT[1], DISTINCT[2], DISTINCT[4], DISTINCT[6], DISTINCT[5], DISTINCT[3], INK];
/// The curve of a law is drawn as this many straight pieces.
const LAW_PIECES: u8 = 32;
/// How far the caps of an error bar reach to either side, in pixels.
const CAP_REACH: f64 = 5.0;

pub const IDEAL_STROKE: Stroke = Stroke { color: [0x99; 3], width: 1.3, dashes: "7 5" };

/// The dotted line of a fitted law.
pub fn fit_stroke(color: Color) -> Stroke {
    Stroke { color, width: 1.8, dashes: "2 3" }
}

/// The thin, pale line of the stepping alone.
pub fn stepping_stroke(color: Color) -> Stroke {
    Stroke::solid(blend(color, WHITE, 2, 5), 1.0)
}

/// What a panel shows against the workers, in the order of the panels.
#[derive(Clone, Copy, PartialEq, strum::EnumIter, strum::EnumCount)]
pub enum Quantity {
    Time,
    Speedup,
    /// The efficiency is drawn in per cent.
    Efficiency,
}

/// A quantity at the median run of a setting, and at its fastest and slowest runs.
#[derive(Clone, Copy)]
struct ErrorBar {
    median: f64,
    fastest: f64,
    slowest: f64,
}

impl ErrorBar {
    /// `None` if the quantity needs a baseline, and that has no time.
    fn of(quantity: Quantity, timing: Option<Timing>) -> Option<ErrorBar> {
        let Timing { median, min, max, speedup, efficiency, .. } = timing?;
        let at_median = match quantity {
            Quantity::Time => return Some(ErrorBar { median, fastest: min, slowest: max }),
            Quantity::Speedup => speedup?,
            Quantity::Efficiency => 100.0 * efficiency?,
        };
        // Speed-up and efficiency are inversely proportional to the time.
        let at = |seconds: f64| at_median * median / seconds;
        Some(ErrorBar { median: at(median), fastest: at(min), slowest: at(max) })
    }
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

    /// The curve's name in the legend, such as `pipe (f = 0.042)`.
    pub fn legend_name(&self) -> String {
        let mut name = self.series.label();
        if name.is_empty() {
            name = "measured".into();
        }
        if let Some(fraction) = self.serial_fraction() {
            name += &format!(" (f = {fraction:.3})");
        }
        name
    }

    /// The fitted serial fraction, if the law allows it. A superlinear series has none, nor one that got
    /// slower.
    pub fn serial_fraction(&self) -> Option<f64> {
        self.series.fit.serial_fraction.filter(|fraction| (0.0..=1.0).contains(fraction))
    }

    /// Whether the figure has a line for this series' stepping alone.
    pub fn shows_stepping(&self) -> bool {
        self.is_detailed && self.series.rows.iter().any(|row| row.stepping.is_some())
    }

    /// Every measured value that is drawn, so that the axis can be made to hold them.
    pub fn measured_values(&self, quantity: Quantity) -> Vec<f64> {
        let mut values = Vec::new();
        for row in self.series.rows {
            if let Some(bar) = ErrorBar::of(quantity, row.whole) {
                values.extend([bar.median, bar.fastest, bar.slowest]);
            }
        }
        values.extend(self.stepping_line(quantity).iter().map(|point| point.value));
        values
    }

    /// The line through the medians of the stepping alone. It is empty unless the curve is detailed.
    fn stepping_line(&self, quantity: Quantity) -> Vec<ScalingPoint> {
        if self.is_detailed { self.median_line(quantity, TimeKind::Stepping) } else { Vec::new() }
    }

    /// The line through the medians of one `kind` of time.
    fn median_line(&self, quantity: Quantity, kind: TimeKind) -> Vec<ScalingPoint> {
        let mut points = Vec::new();
        for row in self.series.rows {
            if let Some(bar) = ErrorBar::of(quantity, row.timing(kind)) {
                points.push(ScalingPoint { workers: row.workers as f64, value: bar.median });
            }
        }
        points
    }

    /// The line of ideal scaling, which has no serial fraction, over all the numbers of workers.
    pub fn ideal_line(&self, quantity: Quantity) -> Option<Vec<ScalingPoint>> {
        if !self.is_detailed && quantity == Quantity::Time {
            return None;
        }
        let worker_counts: Vec<usize> = self.series.rows.iter().map(|row| row.workers).collect();
        self.law_line(quantity, 0.0, &worker_counts)
    }

    /// The line of the fitted law, over the numbers of workers that were fitted.
    fn fitted_line(&self, quantity: Quantity) -> Option<Vec<ScalingPoint>> {
        if !self.is_detailed && quantity != Quantity::Speedup {
            return None;
        }
        let fitted_rows = self.series.rows.iter().filter(|row| !row.is(Flag::Oversubscribed));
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
            };
            points.push(ScalingPoint { workers, value });
        }
        Some(points)
    }

    /// Draws the lines of the fit, of the stepping alone, and of the whole run.
    pub fn draw_lines(&self, canvas: &mut Canvas, panel: &Panel, quantity: Quantity) {
        let color = self.color();
        if let Some(points) = self.fitted_line(quantity) {
            draw_line(canvas, panel, &points, fit_stroke(color));
        }
        draw_line(canvas, panel, &self.stepping_line(quantity), stepping_stroke(color));
        draw_line(canvas, panel, &self.median_line(quantity, TimeKind::WholeRun), Stroke::solid(color, 2.2));
    }

    /// Draws a marker and an error bar for each setting that has the quantity.
    pub fn draw_points(&self, canvas: &mut Canvas, panel: &Panel, quantity: Quantity) {
        for row in self.series.rows {
            if let Some(bar) = ErrorBar::of(quantity, row.whole) {
                self.draw_error_bar(canvas, panel, row, bar);
                self.draw_marker(canvas, panel, row, bar.median);
            }
        }
    }

    /// Draws the bar in one stroke: one cap, back to its middle, along the bar, and the other cap.
    fn draw_error_bar(&self, canvas: &mut Canvas, panel: &Panel, row: &ScaleRow, bar: ErrorBar) {
        let (x, fastest_y) = panel.at((row.workers as f64, bar.fastest));
        let (_, slowest_y) = panel.at((row.workers as f64, bar.slowest));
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

    /// The marker is hollow if there were more workers than CPUs, and ringed if the machine was busy.
    fn draw_marker(&self, canvas: &mut Canvas, panel: &Panel, row: &ScaleRow, value: f64) {
        let position = panel.at((row.workers as f64, value));
        let fill = if row.is(Flag::Oversubscribed) { WHITE } else { self.color() };
        canvas.marker(position, self.index, self.color(), fill);
        if row.is(Flag::Busy) {
            canvas.ring(position, BUSY_COLOR);
        }
    }
}
