use roxmltree::Document;

use super::chart::{Axis, Chart, Line, Point, Scale, Step};
use super::lines;

const NAME: &str = "皇后 <b>&\"tooltip\">$1";

/// Nine solvers, enough for every color, with a point at (v, v) for each of `values`.
fn draw(scale: Scale, values: &[f64], is_narrow: bool) -> String {
    let point = |&value: &f64| Point { x: value, y: value, interval: Some((value, value)) };
    let steps = || values.iter().map(point).map(Step::Point).collect();
    let lines = (0..9).map(|solver| Line { label: NAME.into(), solver, steps: steps() }).collect();
    lines::draw(&Chart { title: NAME.into(), x: ("", scale), y: ("", scale), lines }, is_narrow)
}

/// The text of each element named `tag`. Panics unless `svg` is well-formed.
fn texts(svg: &str, tag: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(tag));
    elements.filter_map(|node| node.text()).map(String::from).collect()
}

#[test]
fn ticks_are_round_and_have_units() {
    for (scale, values, expected) in [
        (Scale::Count, [8.0, 11.0], "8|9|10|11"),
        (Scale::Count, [8.0, 8.0], "8"),
        (Scale::Ratio, [1.0, 4.0], "0×|0.5×|1×|1.5×|2×|2.5×|3×|3.5×|4×"),
        (Scale::LogTime, [1e-4, 0.9], "100 µs|1 ms|10 ms|100 ms|1 s"),
        (Scale::LogTime, [3.0, 60.0], "5 s|10 s|20 s|50 s"),
        (Scale::LogTime, [30.0, 40.0], "30 s|32 s|34 s|36 s|38 s|40 s"),
        (Scale::LogCount, [3.0, 20000.0], "10|100|1k|10k"),
        (Scale::LogCount, [2e5, 3e6], "200k|500k|1M|2M"),
    ] {
        let axis = Axis::new(("", scale), &values);
        let labels: Vec<_> = axis.ticks.iter().map(|&tick| axis.tick_label(tick)).collect();
        assert_eq!(labels.join("|"), expected);
        assert!(values.iter().all(|value| axis.range.contains(value)));
    }
}

#[test]
fn any_range_can_be_drawn() {
    let values = [-1.0, 0.0, 1e-300, 1e-15, 1.0, 1.0 + 1e-15, 2e19, f64::INFINITY, f64::NAN];
    for scale in [Scale::Count, Scale::LogCount, Scale::LogTime, Scale::Ratio, Scale::Share] {
        for pair in values.iter().flat_map(|&a| values.map(|b| [a, b])) {
            // The chart's title, and for each line the tooltips of its points and its legend.
            assert_eq!(texts(&draw(scale, &pair, false), "title").len(), 1 + 9 * 3);
        }
    }
}

#[test]
fn names_stay_text_in_titles_labels_and_tooltips() {
    let svg = draw(Scale::Count, &[8.0], false);
    assert_eq!(texts(&svg, "title")[..3], [NAME, NAME, &format!("{NAME} at 8: 8")]);
    assert_eq!(texts(&svg, "text").iter().filter(|text| *text == NAME).count(), 1 + 9);
}

#[test]
fn a_narrow_chart_fits_a_phone_and_drops_the_ticks_that_would_overlap() {
    let [wide, narrow] = [false, true].map(|it| draw(Scale::LogTime, &[1e-8, 5e-6], it));
    assert!(narrow.contains(" width=\"380\""));
    assert_eq!(texts(&narrow, "title"), texts(&wide, "title"));
    // The y axis has the same ticks, and keeps them all.
    let count = |svg, tick| texts(svg, "text").iter().filter(|text| *text == tick).count();
    assert_eq!(["10 ns", "20 ns", "50 ns"].map(|tick| count(&wide, tick)), [2, 2, 2]);
    assert_eq!(["10 ns", "20 ns", "50 ns"].map(|tick| count(&narrow, tick)), [2, 1, 2]);
}

#[test]
fn every_color_has_a_dark_one() {
    let svg = draw(Scale::Count, &[8.0], false);
    let (style, body) = svg.split_once("</style>").unwrap();
    for color in body.split('"').filter(|value| value.starts_with('#')) {
        assert!(style.contains(&format!("[color=\"{color}\"]")), "{color}");
    }
}
