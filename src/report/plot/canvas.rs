//! What all SVG pictures share: the document, its colors, three kinds of mark, and a frame of axes.
//!
//! Marks have the colors of the light theme, and `style.css` swaps each for a dark one.

use svg::node::element::{Element, Group, Path, Polygon, Rectangle, Style, Title, path::Data};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::chart::Axis;

const PAPER: &str = "#FFFFFF";
const GRID: &str = "#E3E7EB";
pub(super) const PALE: &str = "#C4CBD3";
pub(super) const FAINT: &str = "#59636E";
pub(super) const INK: &str = "#1F2328";
/// The colors of data, after Okabe and Ito's palette for color-blind readers, and two more.
pub(super) const PALETTE: [&str; 9] =
    ["#0072B2", "#D55E00", "#009E73", "#C2649A", "#BD8200", INK, "#3D9BD1", "#6F42C1", "#8C564B"];

/// The pixels above a frame, for the title.
pub(super) const TOP: f64 = 50.0;
/// The pixels below a frame, for the ticks and caption of the x axis.
pub(super) const BOTTOM: f64 = 56.0;
/// The pixels around the picture that stay blank.
pub(super) const MARGIN: f64 = 12.0;
pub(super) const LINE_HEIGHT: f64 = 17.0;
/// The mean width of a character in pixels, on the generous side. The reader's font is not known.
const CHARACTER_WIDTH: f64 = 7.2;

/// A place in pixels, from the top left corner.
pub(super) type Pixel = (f64, f64);

pub(super) struct Canvas(Document);

impl Canvas {
    /// A picture with a title. It has a background of its own, so that it reads on any page.
    pub(super) fn new(title: &str, (width, height): Pixel) -> Canvas {
        let (width, height) = (width.ceil(), height.ceil());
        let size = Document::new().set("viewBox", (0, 0, width, height));
        let root = size.set("width", width).set("height", height).set("role", "img");
        let root = root.set("font-family", "system-ui, sans-serif").set("font-size", 13);
        let root = root.set("class", "plot").add(Title::new(title));
        let mut canvas = Canvas(root.add(Style::new(include_str!("style.css"))));
        canvas.fill(Rectangle::new().set("width", width).set("height", height), PAPER);
        // The title's bold letters are a quarter wider than others.
        let lines = textwrap::wrap(title, (0.8 * (width - MARGIN) / CHARACTER_WIDTH) as usize);
        for (index, line) in (0..).zip(lines.iter().take(2)) {
            let text = text(line, (MARGIN, 4.0 + MARGIN + LINE_HEIGHT * f64::from(index)), "start");
            canvas
                .fill(Group::new().add(text).set("font-size", 15).set("font-weight", "bold"), INK);
        }
        canvas
    }

    fn fill(&mut self, mut mark: impl Node, color: &str) {
        mark.assign("color", color);
        mark.assign("fill", "currentColor");
        self.0.append(mark);
    }

    /// Text whose `start`, `middle` or `end` is at a place, as `anchor` says.
    pub(super) fn label(&mut self, label: &str, at: Pixel, anchor: &str, color: &str) {
        self.fill(text(label, at, anchor), color);
    }

    /// A filled polygon that shows `tooltip` when the pointer rests on it.
    pub(super) fn shape(&mut self, corners: &[Pixel], color: &str, tooltip: &str) {
        let corners = Vec::from_iter(corners.iter().copied().map(rounded));
        self.fill(Polygon::new().set("points", corners).add(Title::new(tooltip)), color);
    }

    /// Straight strokes through each list of places. `dashes` are the lengths of dash and gap.
    pub(super) fn strokes<S: AsRef<[Pixel]>>(
        &mut self,
        strokes: impl IntoIterator<Item = S>,
        (color, width, dashes): (&str, f64, &str),
    ) {
        let mut data = Data::new();
        for stroke in strokes {
            let Some((&first, rest)) = stroke.as_ref().split_first() else { continue };
            data =
                rest.iter().fold(data.move_to(rounded(first)), |it, &to| it.line_to(rounded(to)));
        }
        let path = Path::new().set("d", data).set("color", color).set("stroke", "currentColor");
        let path = path.set("stroke-width", width).set("stroke-dasharray", dashes);
        self.0.append(path.set("fill", "none").set("stroke-linecap", "round"));
    }

    /// Draws the grid, the axes and their labels.
    pub(super) fn frame(&mut self, frame: &Frame) {
        let &Frame { left, corner: (right, bottom), ref x, ref y } = frame;
        // Only every second or third tick gets a label, if that is all that there is room for.
        let widths: f64 = x.ticks.iter().map(|&it| text_width(&x.tick_label(it)) + 6.0).sum();
        for &tick in x.ticks.iter().step_by((widths / (right - left)) as usize + 1) {
            let at = frame.pixel(tick, 0.0).0;
            self.strokes([[(at, TOP), (at, bottom)]], (GRID, 1.0, SOLID));
            self.label(&x.tick_label(tick), (at, bottom + 14.0), "middle", FAINT);
        }
        for &tick in &y.ticks {
            let at = frame.pixel(0.0, tick).1;
            self.strokes([[(left, at), (right, at)]], (GRID, 1.0, SOLID));
            self.label(&y.tick_label(tick), (left - 8.0, at), "end", FAINT);
        }
        self.strokes([[(left, TOP), (left, bottom), (right, bottom)]], (FAINT, 1.0, SOLID));
        self.label(&x.caption, ((left + right) / 2.0, bottom + 38.0), "middle", INK);
        let caption = text(&y.caption, (-(TOP + bottom) / 2.0, MARGIN + 4.0), "middle");
        self.fill(Group::new().add(caption).set("transform", "rotate(-90)"), INK);
    }

    pub(super) fn finish(self) -> String {
        format!("{}\n", self.0)
    }
}

/// The dashes of a line that has none.
pub(super) const SOLID: &str = "none";

/// The area between two axes, from `left` and [`TOP`] to the `corner` at its bottom right.
pub(super) struct Frame {
    pub(super) left: f64,
    pub(super) corner: Pixel,
    pub(super) x: Axis,
    pub(super) y: Axis,
}

impl Frame {
    pub(super) fn pixel(&self, x: f64, y: f64) -> Pixel {
        let (right, bottom) = self.corner;
        let x = self.left + self.x.fraction(x) * (right - self.left);
        (x, bottom - self.y.fraction(y) * (bottom - TOP))
    }
}

/// An estimate, in pixels.
pub(super) fn text_width(text: &str) -> f64 {
    CHARACTER_WIDTH * text.width() as f64
}

/// Text that is centered vertically on its place.
fn text(text: &str, at: Pixel, anchor: &str) -> Element {
    let (x, y) = rounded((at.0, at.1 + 4.5));
    // The crate's own `text` element would put line breaks around the words.
    let mut element = Element::new("text");
    element.append(svg::node::Text::new(text));
    element.assign("x", x);
    element.assign("y", y);
    element.assign("text-anchor", anchor);
    element
}

/// A tenth of a pixel is enough, and keeps the file short.
fn rounded((x, y): Pixel) -> (f32, f32) {
    [x, y].map(|it| (10.0 * it).round() as f32 / 10.0).into()
}
