//! The `--trace FILE` of `count` and `replay`.

use std::path::PathBuf;
use std::str::FromStr;

use super::output;
use crate::runtime::Timeline;
use crate::{Error, report, sys};

/// Where to write a timeline. The file is not touched until there is one.
#[derive(Clone)]
pub(super) struct TraceFile {
    pub(super) path: PathBuf,
    render: fn(&str, &Timeline) -> String,
}

impl FromStr for TraceFile {
    type Err = String;

    /// Refuses what it can before the count, which may be long.
    fn from_str(text: &str) -> Result<TraceFile, String> {
        let path = PathBuf::from(text);
        let render = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => report::draw_timeline,
            Some("json") => report::trace_events,
            _ => return Err("the name must end in .svg, for a picture, or in .json".into()),
        };
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        if let Some(folder) = folder.filter(|folder| !folder.is_dir()) {
            return Err(format!("there is no folder {}", folder.display()));
        }
        if path.is_dir() {
            return Err("that is a folder".into());
        }
        Ok(TraceFile { path, render })
    }
}

impl TraceFile {
    pub(super) fn write(&self, title: &str, timeline: &Timeline) -> Result<(), Error> {
        sys::replace_file(&self.path, &(self.render)(title, timeline))?;
        if timeline.tasks_cut > 0 {
            output::warning(&format!(
                "the trace was cut after {} tasks, and leaves out the last {}; lower --cutoff to see \
                 the whole run",
                timeline.spans().count(),
                timeline.tasks_cut
            ));
        }
        Ok(())
    }
}
