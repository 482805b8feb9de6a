//! A scaling experiment as an SVG figure: speed-up, efficiency, and where the time goes.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::study::scale::summary::{Row, Split, Summary, Timing};
use crate::view::palette::DISTINCT;

const FONT: &str = "sans-serif";
const GREY: RGBColor = RGBColor(0x70, 0x70, 0x70);
const GRID_LINES: RGBColor = RGBColor(0xe6, 0xe6, 0xe6);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Yellow comes last, as it is faint on white.
fn color(number: usize) -> RGBColor {
    let [red, green, blue] = DISTINCT[(number + 1) % DISTINCT.len()];
    RGBColor(red, green, blue)
}

pub fn svg(summary: &Summary) -> std::io::Result<String> {
    let mut svg = String::new();
    let figure = SVGBackend::with_string(&mut svg, (1100, 820)).into_drawing_area();
    draw(&figure, summary).and_then(|()| figure.present()).map_err(std::io::Error::other)?;
    drop(figure);
    Ok(svg)
}

fn draw(figure: &Area, summary: &Summary) -> Drawn {
    let experiment = summary.experiment;
    figure.fill(&WHITE)?;
    figure.draw(&Text::new(experiment.title(), (24, 16), (FONT, 26)))?;
    let source = experiment.command.as_ref().unwrap_or(&experiment.input);
    figure.draw(&Text::new(
        format!("{}; {source}", experiment.machine()),
        (24, 48),
        (FONT, 16).into_font().color(&GREY),
    ))?;
    let note =
        "Medians of the whole run; thin lines are stepping alone. Hollow points have more workers than CPUs.";
    figure.draw(&Text::new(note, (24, 68), (FONT, 16).into_font().color(&GREY)))?;
    let (curves, bars) = figure.margin(92, 8, 8, 16).split_vertically(370);
    let (left, right) = curves.split_horizontally(538);
    let speedup = if experiment.weak { "Scaled speed-up" } else { "Speed-up" };
    draw_curves(&left, summary, speedup, |timing| timing.speedup, |workers| workers)?;
    draw_curves(&right, summary, "Efficiency (%)", |timing| Some(100.0 * timing.efficiency?), |_| 100.0)?;
    draw_split(&bars, summary)
}

fn draw_curves(
    area: &Area,
    summary: &Summary,
    name: &str,
    value: fn(&Timing) -> Option<f64>,
    ideal: fn(f64) -> f64,
) -> Drawn {
    let point = |row: &Row, timing: &Option<Timing>| Some((row.workers as f64, value(timing.as_ref()?)?));
    let most = summary.settings.iter().map(|row| row.workers).fold(2, usize::max) as f64;
    let all_points =
        summary.settings.iter().flat_map(|row| [point(row, &row.whole), point(row, &row.stepping)]).flatten();
    let top = all_points.map(|point| point.1).fold(ideal(most), f64::max);
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .x_label_area_size(44)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..most * 1.04, 0.0..top * 1.08)?;
    let whole_only = |workers: &f64| {
        if workers.fract() == 0.0 && *workers > 0.0 { format!("{workers}") } else { String::new() }
    };
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(GRID_LINES)
        .label_style((FONT, 16))
        .x_label_formatter(&whole_only)
        .y_label_formatter(&short);
    mesh.x_desc("Workers").y_desc(name).draw()?;

    let key = |color: RGBColor| {
        move |(x, y): (i32, i32)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2))
    };
    let ideal_line = [1.0, most].map(|workers| (workers, ideal(workers)));
    chart.draw_series(DashedLineSeries::new(ideal_line, 6, 5, GREY.into()))?.label("ideal").legend(key(GREY));
    for (number, series) in summary.experiment.series().into_iter().enumerate() {
        let (color, rows) =
            (color(number), summary.settings.iter().filter(|row| row.setting.series == *series));
        let label = Some(summary.experiment.label(series))
            .filter(|label| !label.is_empty())
            .unwrap_or("measured".into());
        chart.draw_series(LineSeries::new(
            rows.clone().filter_map(|row| point(row, &row.stepping)),
            color.mix(0.6),
        ))?;
        chart
            .draw_series(LineSeries::new(
                rows.clone().filter_map(|row| point(row, &row.whole)),
                color.stroke_width(2),
            ))?
            .label(label)
            .legend(key(color));
        for (at, is_hollow) in
            rows.filter_map(|row| Some((point(row, &row.whole)?, row.workers > summary.experiment.cores)))
        {
            chart.draw_series([
                Circle::new(at, 5, color.filled()),
                Circle::new(at, 3, if is_hollow { WHITE } else { color }.filled()),
            ])?;
        }
    }
    let corner = if ideal(1.0) < ideal(most) {
        SeriesLabelPosition::UpperLeft
    } else {
        SeriesLabelPosition::LowerLeft
    };
    chart
        .configure_series_labels()
        .position(corner)
        .label_font((FONT, 16))
        .background_style(WHITE.mix(0.85))
        .draw()
}

/// One stacked bar a setting. The user's program has no split, and so no bar.
fn draw_split(area: &Area, summary: &Summary) -> Drawn {
    let bars: Vec<(&Row, [f64; 5])> =
        summary.settings.iter().filter_map(|row| Some((row, row.split?.parts()))).collect();
    let top = bars.iter().map(|(_, parts)| parts.iter().sum()).fold(1e-6, f64::max);
    let (area, legend) = area.split_horizontally(940);
    let mut chart = ChartBuilder::on(&area)
        .margin(10)
        .x_label_area_size(60)
        .y_label_area_size(60)
        .build_cartesian_2d(0.0..bars.len().max(1) as f64, 0.0..top * 1.05)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh()
        .x_labels(0)
        .max_light_lines(0)
        .bold_line_style(GRID_LINES)
        .label_style((FONT, 16))
        .y_label_formatter(&short);
    mesh.x_desc("Workers").y_desc("Time of sim (s)").draw()?;
    let under = |x: f64, line: i32, text: String| {
        let centred = plotters::style::text_anchor::Pos::new(
            plotters::style::text_anchor::HPos::Center,
            plotters::style::text_anchor::VPos::Top,
        );
        EmptyElement::at((x, 0.0))
            + Text::new(text, (0, 6 + 17 * line), TextStyle::from((FONT, 16)).pos(centred))
    };
    let mut left = 0.0;
    for group in bars.chunk_by(|a, b| a.0.setting.series == b.0.setting.series) {
        chart.plotting_area().draw(&under(
            left + group.len() as f64 / 2.0,
            1,
            summary.experiment.label(&group[0].0.setting.series),
        ))?;
        for (row, parts) in group {
            let mut floor = 0.0;
            for (number, seconds) in parts.iter().enumerate() {
                chart.draw_series([Rectangle::new(
                    [(left + 0.2, floor), (left + 0.8, floor + seconds)],
                    color(number + 3).filled(),
                )])?;
                floor += seconds;
            }
            chart.plotting_area().draw(&under(left + 0.5, 0, row.workers.to_string()))?;
            left += 1.0;
        }
    }
    for (number, name) in Split::NAMES.into_iter().enumerate() {
        let y = 130 - 26 * number as i32;
        legend.draw(&Rectangle::new([(4, y), (20, y + 14)], color(number + 3).filled()))?;
        legend.draw(&Text::new(name, (28, y + 1), (FONT, 16)))?;
    }
    Ok(())
}

/// A tick's value, without the noise of binary fractions.
fn short(value: &f64) -> String {
    ((value * 1e6).round() / 1e6).to_string()
}
