//! Samples in; tables, plots and pages out. Nothing here runs a solver.
//!
//! ```text
//! Results -> View -> WorkloadResults -> tables and plots -> Blocks -> text, Markdown, LaTeX, HTML
//!                                    -> records -> CSV, JSON
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `compose` | [`Report`]: which tables it has, in which order. Start here. |
//! | `view` | Picks the workloads, the rows, the sizes and the baseline |
//! | `workload_results` | One workload's samples, with setups down and cases across |
//! | `times`, `instances`, `figure`, `ranking`, `gains`, `counters`, `growth`, `scaling`, `task_cost`, `effort` | Figures, and their tables |
//! | `answer` | Who won, in a sentence |
//! | `plot` | The SVG plots |
//! | `document` | Headings, text and tables, before they have a format |
//! | `formats` | The formats for people |
//! | `records` | The formats for programs |
//! | `folder` | Writes the pages and plots of a result folder |
//! | `warnings` | Reasons to doubt the timings |
//! | `trace_events` | A timeline of tasks for Perfetto; `plot` draws the same as SVG |
//! | `diff` | [`Diff`]: two runs, cell by cell |
//! | `units`, `grouping` | Small helpers |

mod answer;
mod compose;
mod counters;
mod diff;
mod document;
mod effort;
mod figure;
mod folder;
mod formats;
mod gains;
mod grouping;
mod growth;
mod instances;
mod plot;
mod ranking;
mod records;
mod scaling;
mod task_cost;
#[cfg(test)]
mod tests;
mod times;
mod trace_events;
mod units;
mod view;
pub(crate) mod warnings;
mod workload_results;

pub(crate) use compose::{Format, Report};
pub(crate) use diff::{Diff, DiffFormat, Gate};
pub(crate) use figure::Figure;
pub(crate) use folder::refuse_foreign_pages;
pub(crate) use plot::draw_timeline;
pub(crate) use trace_events::trace_events;
pub(crate) use units::TimeUnit;
pub(crate) use view::View;
