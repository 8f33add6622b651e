//! What all charts share: the SVG document, its colors and text, and the frame with its axes.
//!
//! `plotters` writes no classes, so `style.css` picks elements by their attributes. Charts are
//! drawn in the colors of the light theme, and the style sheet swaps each for a dark one.

use std::error::Error;

use plotters::coord::Shift;
use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::axis::Axis;
use crate::report::formats::escape_xml;

const STYLE: &str = include_str!("style.css");
const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);
const GRID: RGBColor = RGBColor(0xE3, 0xE7, 0xEB);
pub(super) const INK: RGBColor = RGBColor(0x1F, 0x23, 0x28);
pub(super) const FAINT: RGBColor = RGBColor(0x59, 0x63, 0x6E);
/// The colors of data, after Okabe and Ito's palette for color-blind readers, and two more.
pub(super) const PALETTE: [RGBColor; 9] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xC2, 0x64, 0x9A),
    RGBColor(0xBD, 0x82, 0x00),
    INK,
    RGBColor(0x3D, 0x9B, 0xD1),
    RGBColor(0x6F, 0x42, 0xC1),
    RGBColor(0x8C, 0x56, 0x4B),
];

/// The pixels above the frame, for the title.
pub(super) const TOP: i32 = 50;
/// The pixels below the frame, for the ticks and caption of the x axis.
pub(super) const BOTTOM: i32 = 56;
/// The pixels around the picture that stay blank.
pub(super) const MARGIN: i32 = 12;
/// 13 pixels: `plotters` divides a font's size by 1.24.
const FONT_SIZE: f64 = 13.0 * 1.24;
/// The mean width of a character in pixels, on the generous side. The reader's font is not known.
const CHARACTER_WIDTH: f64 = 7.2;
/// The least room between the labels of two ticks.
const TICK_GAP: i32 = 6;
/// The most characters of a label that are shown.
const MAX_LABEL_LENGTH: usize = 56;

/// The width in pixels of a picture for a phone, unless a label needs more.
pub(super) const NARROW_WIDTH: i32 = 380;
/// The most characters of a title that fit on a line of such a picture.
const NARROW_TITLE_LENGTH: usize = 38;
/// The height of a line of text.
pub(super) const LINE_HEIGHT: i32 = 17;

/// The screen that a chart is drawn for. Shrinking a wide one would leave its text too small.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    /// The labels stand beside the data.
    Wide,
    /// For a phone: the labels stand above or below the data.
    Narrow,
}

/// A place in pixels, from the top left corner.
pub(super) type Pixel = (i32, i32);
/// The whole picture, on which places are [`Pixel`]s.
pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
/// The area between the axes, on which places are values.
pub(super) type Frame<'a> = DrawingArea<SVGBackend<'a>, Cartesian2d<Axis, Axis>>;
/// `plotters` returns errors because its other back ends write files.
pub(super) type Drawn<T = ()> = Result<T, Box<dyn Error>>;

/// An SVG document with a title and whatever `draw` adds. It is widened if the title needs it, and
/// has a background of its own so that it reads on any page.
pub(super) fn svg(
    title: &str,
    layout: Layout,
    (width, height): Pixel,
    draw: impl Fn(&Canvas) -> Drawn,
) -> String {
    let title_lines = title_lines(title, layout);
    // The title's bold letters are a quarter wider than others.
    let title_width = title_lines.iter().map(|line| text_width(line) * 5 / 4).fold(0, i32::max);
    let size = (width.max(title_width + 3 * MARGIN) as u32, height as u32);
    let draw_all = |canvas: Canvas| {
        canvas.fill(&PAPER)?;
        let first_y = if title_lines.len() == 1 { TOP / 2 } else { MARGIN };
        for (index, line) in (0..).zip(&title_lines) {
            let y = first_y + LINE_HEIGHT * index;
            canvas.draw_text(line, &font(INK, HPos::Left, "title"), (MARGIN, y))?;
        }
        draw(&canvas)
    };
    let mut svg = String::new();
    draw_all(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .expect("writing to a string does not fail");

    // `plotters` cannot write titles, style sheets or tooltips, so they are edited in. Users' text
    // cannot match these patterns, since its `<`, `>` and `"` are escaped by now.
    // The line breaks that it puts around each text are removed first.
    let head = format!(" class=\"plot\" role=\"img\">\n<title>{}</title>\n", escape_xml(title));
    let svg = svg.replace("\">\n", "\">").replace("\n</text>", "</text>");
    let svg = svg.replacen('>', &format!("{head}<style>\n{STYLE}</style>\n"), 1);
    let tooltip = Regex::new(r#"/>\n<text [^>]*"tooltip"[^>]*>([^<]*)</text>"#).expect("is valid");
    tooltip.replace_all(&svg, "><title>$1</title></polygon>").into()
}

/// The title on one line or, if a phone has no room for that, on two.
fn title_lines(title: &str, layout: Layout) -> Vec<&str> {
    if layout == Layout::Wide || title.width() <= NARROW_TITLE_LENGTH {
        return vec![title];
    }
    let spaces = title.match_indices(' ').map(|(index, _)| index);
    match spaces.min_by_key(|index| index.abs_diff(title.len() / 2)) {
        Some(middle) => vec![&title[..middle], &title[middle + 1..]],
        None => vec![title],
    }
}

/// Draws the grid, the axes and their labels. The frame spans the pixels from `left` to the
/// `corner` at its bottom right.
pub(super) fn frame<'a>(
    canvas: &Canvas<'a>,
    left: i32,
    corner: Pixel,
    x: &Axis,
    y: &Axis,
) -> Drawn<Frame<'a>> {
    let size = (corner.0 - MARGIN, corner.1 - TOP + BOTTOM - MARGIN);
    let area = canvas.clone().shrink((MARGIN, TOP), size);
    let mut chart = ChartBuilder::on(&area)
        .y_label_area_size(left - MARGIN)
        .x_label_area_size(BOTTOM - MARGIN)
        .build_cartesian_2d(thinned(x, corner.0 - left), y.clone())?;
    chart
        .configure_mesh()
        .x_desc(&x.caption)
        .y_desc(&y.caption)
        .axis_desc_style(font(INK, HPos::Center, "sans-serif"))
        .label_style(font(FAINT, HPos::Center, "sans-serif"))
        .axis_style(FAINT)
        .bold_line_style(GRID)
        .light_line_style(TRANSPARENT)
        .draw()?;
    Ok(chart.plotting_area().clone())
}

/// The x axis with every second tick, or every third, if their labels need more than `length` pixels.
fn thinned(axis: &Axis, length: i32) -> Axis {
    let widths = axis.ticks.iter().map(|tick| text_width(&axis.format_ext(tick)) + TICK_GAP);
    let step = (widths.sum::<i32>() as usize).div_ceil(length as usize).max(1);
    Axis { ticks: axis.ticks.iter().copied().step_by(step).collect(), ..axis.clone() }
}

/// Text that is centered vertically on its place. The family stands in for a class, and the style
/// sheet sets the real font.
fn font(color: RGBColor, align: HPos, family: &str) -> TextStyle<'_> {
    (family, FONT_SIZE).into_font().color(&color).pos(Pos::new(align, VPos::Center))
}

/// Draws a user's text, shortened if need be. It takes [`label_width`] pixels.
pub(super) fn label(canvas: &Canvas, text: &str, at: Pixel, color: RGBColor, align: HPos) -> Drawn {
    Ok(canvas.draw_text(&shortened(text), &font(color, align, "sans-serif"), at)?)
}

/// Draws a filled polygon that shows `tooltip` when the pointer rests on it.
pub(super) fn shape(canvas: &Canvas, corners: &[Pixel], color: RGBColor, tooltip: &str) -> Drawn {
    canvas.draw(&Polygon::new(corners, color))?;
    // `svg` moves this text into the polygon.
    Ok(canvas.draw_text(tooltip, &font(color, HPos::Left, "tooltip"), (0, 0))?)
}

/// An estimate, in pixels, of the widest of `labels`.
pub(super) fn label_width<'a>(labels: impl Iterator<Item = &'a String>) -> i32 {
    labels.map(|label| text_width(&shortened(label))).max().unwrap_or(0)
}

fn text_width(text: &str) -> i32 {
    (CHARACTER_WIDTH * text.width() as f64) as i32
}

/// A very long label is cut in the middle, since labels differ at their ends.
fn shortened(label: &str) -> String {
    let mut characters: Vec<char> = label.chars().collect();
    if characters.len() > MAX_LABEL_LENGTH {
        characters.splice(MAX_LABEL_LENGTH / 2..characters.len() - MAX_LABEL_LENGTH / 2, ['…']);
    }
    characters.into_iter().collect()
}
