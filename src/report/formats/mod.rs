//! The formats for people, a file each. Each escapes all the text that it is given.

mod html;
mod latex;
mod markdown;
mod text;

pub(super) use html::{escape as escape_xml, fragment as html_fragment, render as html};
pub(super) use latex::{fragment as latex_fragment, render as latex};
pub(super) use markdown::render as markdown;
pub(super) use text::render as text;
