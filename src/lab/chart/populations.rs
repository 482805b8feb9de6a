//! Populations against generations.

use std::io;

use sim_io::palette::Color;

use super::axis::Axis;
use super::canvas::{Canvas, Key, MARGIN, Point, Rect, Stroke, WHITE};
use super::panel::Panel;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 420.0;
/// Shared among the series, which bounds the file's size.
const MOST_COLUMNS: usize = 8000;
const MOST_IN_LEGEND: usize = 24;
/// A series of up to this many points shows each one.
const MOST_MARKED: usize = 30;

/// A series is cut into so many spans of generations, which is several for each pixel.
const SPANS: u64 = 4000;

/// A curve that takes little memory however many points it is given.
pub struct Series {
    name: String,
    color: Color,
    /// Generation and cells, in order. Of each span it has the first, the lowest, the highest and the last.
    points: Vec<(u64, u64)>,
    generations_a_span: u64,
}

impl Series {
    /// For generations up to `last`.
    pub fn new(name: String, color: Color, last: u64) -> Series {
        Series { name, color, points: Vec::new(), generations_a_span: last / SPANS + 1 }
    }

    /// Generations must come in order.
    pub fn add(&mut self, generation: u64, cells: u64) {
        let span_start = generation - generation % self.generations_a_span;
        let earlier = self.points.iter().rev().take_while(|point| point.0 >= span_start).count();
        self.points.push((generation, cells));
        if earlier == 4 {
            // Of the three points between the span's ends, only the lowest and the highest stay.
            let first_inner = self.points.len() - 4;
            let mut inner = [first_inner, first_inner + 1, first_inner + 2];
            inner.sort_by_key(|&index| self.points[index].1);
            self.points.remove(inner[1]);
        }
    }
}

pub fn svg(title: &str, series: &[Series]) -> io::Result<String> {
    let (mut canvas, mut top) = Canvas::new(WIDTH, title, &[]);
    let stroke = |series: &Series| Stroke::solid(visible_on_white(series.color), 1.8);
    if series.len() > 1 {
        let named = series.iter().take(MOST_IN_LEGEND).map(|it| (Key::Line(stroke(it)), it.name.clone()));
        let rest = series.get(MOST_IN_LEGEND..).filter(|rest| !rest.is_empty());
        let rest = rest.map(|rest| (Key::Area(WHITE), format!("and {} more", rest.len())));
        top = canvas.legend(top, named.chain(rest)) + 14.0;
    }
    let all = || series.iter().flat_map(|series| &series.points);
    let [first, last, most] =
        [all().map(|it| it.0).min(), all().map(|it| it.0).max(), all().map(|it| it.1).max()]
            .map(|value| value.unwrap_or(0) as f64);
    let frame = Rect { left: MARGIN, top, right: WIDTH - 2.0 * MARGIN, bottom: top + HEIGHT };
    let x = Axis::linear("Generation", (first, last), if last < 1e8 { 10 } else { 5 }, 1.0);
    let panel = Panel::draw(&mut canvas, frame, x, Axis::linear("Cells", (0.0, 1.05 * most), 8, 1.0));

    let column_width = (WIDTH * series.len() as f64 / MOST_COLUMNS as f64).max(1.0);
    // The first is drawn last, so that it lies on top.
    for series in series.iter().rev() {
        let points =
            series.points.iter().map(|&(generation, cells)| panel.at((generation as f64, cells as f64)));
        let (points, stroke) = (points.collect::<Vec<_>>(), stroke(series));
        canvas.line(extremes(&points, column_width), stroke);
        if points.len() <= MOST_MARKED {
            points.into_iter().for_each(|point| canvas.marker(point, 0, stroke.color, stroke.color));
        }
    }
    Ok(canvas.finish(frame.bottom))
}

/// The ends of a curve, and its lowest and highest point in each column, so that no spike is lost.
fn extremes(points: &[Point], column_width: f64) -> Vec<Point> {
    let mut kept = Vec::from_iter(points.first().copied());
    for column in points.chunk_by(|a, b| (a.0 / column_width).floor() == (b.0 / column_width).floor()) {
        let by_height = |a: &usize, b: &usize| column[*a].1.total_cmp(&column[*b].1);
        let mut places = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
        places.sort();
        kept.extend(places.into_iter().flatten().map(|place| column[place]));
    }
    kept.extend(points.last());
    kept.dedup();
    kept
}

/// The colours of states are chosen for a dark ground, so the light ones are darkened.
fn visible_on_white(color: Color) -> Color {
    const LIGHTEST: f64 = 165.0;
    let [red, green, blue] = color.map(f64::from);
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    color.map(|channel| (f64::from(channel) * (LIGHTEST / luma).min(1.0)) as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_points_take_little_memory_make_a_small_file_and_keep_their_spikes() {
        let mut series = Series::new("population".into(), WHITE, 999_999);
        let spikes = [(123_457, 5000), (777_701, 0)];
        for generation in 0..1_000_000 {
            let spike = spikes.iter().find(|spike| spike.0 == generation);
            series.add(generation, spike.map_or(1 + generation * 7919 % 1000, |spike| spike.1));
        }
        assert!(series.points.len() <= 16_000 && spikes.iter().all(|spike| series.points.contains(spike)));
        let svg = svg("", &[series]).unwrap();
        assert!((5_000..40_000).contains(&svg.len()), "{}", svg.len());
    }

    #[test]
    fn thinning_keeps_spikes_and_ends() {
        let points = [(0.0, 5.0), (0.2, 9.0), (0.4, 6.0), (0.6, 1.0), (0.8, 4.0), (1.0, 3.0)];
        assert_eq!(extremes(&points, 1.0), [(0.0, 5.0), (0.2, 9.0), (0.6, 1.0), (1.0, 3.0)]);
    }

    #[test]
    fn a_single_point_is_marked() {
        let mut series = Series::new("population".into(), WHITE, 0);
        series.add(0, 0);
        let svg = svg("", &[series]).unwrap();
        assert!(svg.contains("<polygon") && !svg.contains("NaN"), "{svg}");
    }
}
