//! The few SVG elements that plots need. All color comes from the style sheet, light or dark.

use unicode_width::UnicodeWidthStr;

use crate::report::formats::escape_xml;

const STYLE: &str = include_str!("style.css");
/// The mean width of a character at the style sheet's size, on the generous side.
const CHARACTER_WIDTH: f64 = 7.2;
const LONGEST_LABEL: usize = 56;

pub(super) type Spot = (f64, f64);

#[derive(Default)]
pub(super) struct Svg {
    body: String,
}

impl Svg {
    pub(super) fn polyline(&mut self, class: &str, spots: &[Spot]) {
        self.body += &format!("<polyline class=\"{class}\" points=\"{}\"/>\n", list(spots));
    }

    /// `tip` shows when the pointer rests on it.
    pub(super) fn polygon(&mut self, class: &str, spots: &[Spot], tip: &str) {
        let (spots, tip) = (list(spots), escape_xml(tip));
        self.body += &format!(
            "<polygon class=\"{class}\" points=\"{spots}\"><title>{tip}</title></polygon>\n"
        );
    }

    /// Centered vertically on the spot.
    pub(super) fn text(&mut self, class: &str, (x, y): Spot, text: &str) {
        let (y, text) = (y + 4.5, escape_xml(text));
        self.body += &format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{text}</text>\n");
    }

    pub(super) fn upright_text(&mut self, (x, y): Spot, text: &str) {
        self.body += &format!("<g transform=\"translate({x:.1} {y:.1}) rotate(-90)\">");
        self.text("middle", (0.0, 0.0), text);
        self.body += "</g>\n";
    }

    /// The whole picture, on a background of its own so that it reads on any page.
    pub(super) fn finish(mut self, title: &str, (width, height): Spot) -> String {
        self.text("title", (16.0, 22.0), title);
        let width = width.max(32.0 + 1.25 * text_width(title));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" \
             width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\">\n\
             <title>{}</title>\n<style>\n{STYLE}</style>\n\
             <rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n{}</svg>\n",
            escape_xml(title),
            self.body
        )
    }
}

fn list(spots: &[Spot]) -> String {
    spots.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

pub(super) fn text_width(text: &str) -> f64 {
    CHARACTER_WIDTH * text.width() as f64
}

/// Cut in the middle if it is very long, since labels differ at their ends.
pub(super) fn shortened(label: &str) -> String {
    let characters: Vec<char> = label.chars().collect();
    if characters.len() <= LONGEST_LABEL {
        return label.into();
    }
    let (start, end) = (&characters[..LONGEST_LABEL / 2], characters.len() - LONGEST_LABEL / 2);
    start.iter().chain(&['…']).chain(&characters[end..]).collect()
}
