//! Reading and editing stored results.

use std::collections::HashMap;

use crate::driver::Folder;

/// One row of a CSV file: each field under its column's name.
pub type CsvRow = HashMap<String, String>;

/// The rows of CSV text that starts with a header.
pub fn csv_rows(text: &str) -> Vec<CsvRow> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

impl Folder {
    /// The samples that `bench --out RESULTS` stored.
    pub fn samples(&self, results: &str) -> Vec<CsvRow> {
        csv_rows(&self.read(&format!("{results}/samples.csv")))
    }

    /// Writes the stored results `v1` again as `results`, as if from another CPU on which each
    /// solver takes `factor(solver)` times as long.
    pub fn write_scaled_results(&self, results: &str, factor: impl Fn(&str) -> f64) {
        const SOLVER_COLUMN: usize = 2;
        const SECONDS_COLUMN: usize = 7;

        let mut scaled = String::new();
        for line in self.read("v1/samples.csv").lines() {
            let mut fields: Vec<_> = line.split(',').map(String::from).collect();
            if let Ok(seconds) = fields[SECONDS_COLUMN].parse::<f64>() {
                fields[SECONDS_COLUMN] = (seconds * factor(&fields[SOLVER_COLUMN])).to_string();
            }
            scaled += &(fields.join(",") + "\n");
        }
        self.write(&format!("{results}/samples.csv"), scaled);
        let host = self.read("v1/host.json").replace("Example", "Other");
        self.write(&format!("{results}/host.json"), host);
    }
}
