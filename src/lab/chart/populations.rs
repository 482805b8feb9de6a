//! The chart of populations against generations.
//!
//! A run may have millions of generations, so a curve is thinned twice: as it is counted, to bound the memory,
//! and as it is drawn, to bound the file. Both times the lowest and the highest points stay, so no spike is lost.

use sim_io::palette::Color;

use super::axis::Axis;
use super::canvas::{Canvas, LegendKey, MARGIN, PixelPoint, PixelRect, Stroke, WHITE};
use super::panel::Panel;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 420.0;
/// While counting, the generations are cut into this many intervals, which is several for each pixel.
const INTERVALS: u64 = 4000;
/// While drawing, all curves together are cut into at most this many columns.
const MOST_COLUMNS: usize = 8000;
const MOST_IN_LEGEND: usize = 24;
/// A curve of up to this many points has a marker on each.
const MOST_MARKED: usize = 30;

/// How many cells there were in one generation.
#[derive(Clone, Copy, PartialEq)]
struct PopulationPoint {
    generation: u64,
    cells: u128,
}

/// A curve that takes little memory, however many points it is given.
pub struct PopulationCurve {
    name: String,
    color: Color,
    /// These are in order. Each interval has at most four: its first, its lowest, its highest and its last.
    points: Vec<PopulationPoint>,
    generations_per_interval: u64,
}

impl PopulationCurve {
    /// Starts a curve for the generations up to `last`.
    pub fn new(name: String, color: Color, last: u64) -> PopulationCurve {
        PopulationCurve { name, color, points: Vec::new(), generations_per_interval: last / INTERVALS + 1 }
    }

    /// Adds a point. Generations must come in order.
    pub fn add(&mut self, generation: u64, cells: u128) {
        self.points.push(PopulationPoint { generation, cells });
        let interval_start = generation - generation % self.generations_per_interval;
        let in_interval =
            self.points.iter().rev().take_while(|point| point.generation >= interval_start).count();
        if in_interval == 5 {
            // Of the three points between the interval's ends, the one of middle height goes.
            let last = self.points.len() - 1;
            let mut inner = [last - 3, last - 2, last - 1];
            inner.sort_by_key(|&index| self.points[index].cells);
            self.points.remove(inner[1]);
        }
    }

    fn stroke(&self) -> Stroke {
        Stroke::solid(visible_on_white(self.color), 1.8)
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, column_width: f64) {
        const CIRCLE: usize = 0;
        let stroke = self.stroke();
        let points: Vec<PixelPoint> =
            self.points.iter().map(|point| panel.at((point.generation as f64, point.cells as f64))).collect();
        canvas.line(thinned(&points, column_width), stroke);
        if points.len() <= MOST_MARKED {
            for point in points {
                canvas.marker(point, CIRCLE, stroke.color, stroke.color);
            }
        }
    }
}

/// Draws the chart, and returns its SVG file.
pub fn svg(title: &str, curves: &[PopulationCurve]) -> String {
    const GAP_UNDER_LEGEND: f64 = 14.0;
    let (mut canvas, mut top) = Canvas::new(WIDTH, title, &[]);
    if curves.len() > 1 {
        top = canvas.legend(top, legend_entries(curves)) + GAP_UNDER_LEGEND;
    }
    let frame = PixelRect { left: MARGIN, top, right: WIDTH - 2.0 * MARGIN, bottom: top + HEIGHT };
    let panel = Panel::draw(&mut canvas, frame, generation_axis(curves), cell_axis(curves));

    let column_width = (WIDTH * curves.len() as f64 / MOST_COLUMNS as f64).max(1.0);
    // The first curve is drawn last, so that it lies on top.
    for curve in curves.iter().rev() {
        curve.draw(&mut canvas, &panel, column_width);
    }
    canvas.finish(frame.bottom)
}

fn legend_entries(curves: &[PopulationCurve]) -> Vec<(LegendKey, String)> {
    let mut entries = Vec::new();
    for curve in curves.iter().take(MOST_IN_LEGEND) {
        entries.push((LegendKey::Line(curve.stroke()), curve.name.clone()));
    }
    if curves.len() > MOST_IN_LEGEND {
        entries.push((LegendKey::Area(WHITE), format!("and {} more", curves.len() - MOST_IN_LEGEND)));
    }
    entries
}

fn all_points(curves: &[PopulationCurve]) -> impl Iterator<Item = &PopulationPoint> {
    curves.iter().flat_map(|curve| &curve.points)
}

fn generation_axis(curves: &[PopulationCurve]) -> Axis {
    let first = all_points(curves).map(|point| point.generation).min().unwrap_or(0) as f64;
    let last = all_points(curves).map(|point| point.generation).max().unwrap_or(0) as f64;
    // Long numbers need more room between their ticks.
    let most_steps = if last < 1e8 { 10 } else { 5 };
    Axis::linear("Generation", (first, last), most_steps, 1.0)
}

fn cell_axis(curves: &[PopulationCurve]) -> Axis {
    const HEADROOM: f64 = 1.05;
    const MOST_STEPS: usize = 8;
    let most_cells = all_points(curves).map(|point| point.cells).max().unwrap_or(0) as f64;
    Axis::linear("Cells", (0.0, HEADROOM * most_cells), MOST_STEPS, 1.0)
}

/// Keeps the two ends of a curve, and its lowest and its highest point in each column.
fn thinned(points: &[PixelPoint], column_width: f64) -> Vec<PixelPoint> {
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return Vec::new() };
    let column_of = |&(x, _): &PixelPoint| (x / column_width).floor();
    let mut kept = vec![first];
    for column in points.chunk_by(|one, next| column_of(one) == column_of(next)) {
        let heights: Vec<f64> = column.iter().map(|&(_, y)| y).collect();
        let mut least = 0;
        let mut greatest = 0;
        for (index, &height) in heights.iter().enumerate() {
            if height < heights[least] {
                least = index;
            }
            if height >= heights[greatest] {
                greatest = index;
            }
        }
        // The two stay in their order from left to right.
        kept.push(column[least.min(greatest)]);
        kept.push(column[least.max(greatest)]);
    }
    kept.push(last);
    kept.dedup();
    kept
}

/// Darkens a light colour. The colours of states are chosen for a dark background, and a chart's is white.
fn visible_on_white(color: Color) -> Color {
    const GREATEST_BRIGHTNESS: f64 = 165.0;
    let [red, green, blue] = color.map(f64::from);
    // This is the *luma*, which weighs each channel by how bright it looks.
    let brightness = 0.299 * red + 0.587 * green + 0.114 * blue;
    let factor = (GREATEST_BRIGHTNESS / brightness).min(1.0);
    color.map(|channel| (f64::from(channel) * factor) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_points_take_little_memory_make_a_small_file_and_keep_their_spikes() {
        let mut curve = PopulationCurve::new("population".into(), WHITE, 999_999);
        let spikes = [
            PopulationPoint { generation: 123_457, cells: 5000 },
            PopulationPoint { generation: 777_701, cells: 0 },
        ];
        for generation in 0..1_000_000 {
            match spikes.iter().find(|spike| spike.generation == generation) {
                Some(spike) => curve.add(generation, spike.cells),
                None => curve.add(generation, (1 + generation * 7919 % 1000).into()),
            }
        }
        assert!(curve.points.len() <= 16_000);
        assert!(spikes.iter().all(|spike| curve.points.contains(spike)));
        let svg = svg("", &[curve]);
        assert!((5_000..40_000).contains(&svg.len()), "{}", svg.len());
    }

    #[test]
    fn thinning_keeps_spikes_and_ends() {
        let points = [(0.0, 5.0), (0.2, 9.0), (0.4, 6.0), (0.6, 1.0), (0.8, 4.0), (1.0, 3.0)];
        assert_eq!(thinned(&points, 1.0), [(0.0, 5.0), (0.2, 9.0), (0.6, 1.0), (1.0, 3.0)]);
    }

    #[test]
    fn a_single_point_is_marked() {
        let mut curve = PopulationCurve::new("population".into(), WHITE, 0);
        curve.add(0, 0);
        let svg = svg("", &[curve]);
        assert!(svg.contains("<polygon") && !svg.contains("NaN"), "{svg}");
    }
}
