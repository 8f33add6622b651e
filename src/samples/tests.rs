use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::results::SAMPLES_FILE;
use super::*;
use crate::Error;

const HEADER: &str = "workload,case,solver,scheduler,threads,cutoff,simd,seconds,status\n";
const ROW: &str = "queens,8,array,serial,1,,,0.5,ok\n";

fn parse(text: impl AsRef<[u8]>) -> Result<(Vec<Sample>, Option<usize>), String> {
    let mut samples = Vec::new();
    let extras = read::samples(text.as_ref(), |sample| samples.push(sample))?;
    Ok((samples, extras.cut_line))
}

fn sample(solver: &str) -> Sample {
    let setup = Setup {
        solver: solver.into(),
        scheduler: "steal".into(),
        threads: 2,
        cutoff: Some(3),
        simd: "avx2".into(),
    };
    Sample {
        key: CellKey { workload: "queens".into(), case: "8".into(), setup },
        size: Some(8),
        status: Status::Ok,
        seconds: 1.25e-7,
        cpu_seconds: Some(2e-7),
        gauge_seconds: Some(1.7e-5),
        batch: 40,
        launch: 1,
        round: Some(7),
        effort: Effort {
            nodes: Some(2057),
            peak_bytes: Some(1 << 20),
            tasks: Some(9),
            steals: Some(1),
            busy_seconds: vec![0.25, 0.5],
            events: None,
        },
        answer: "92".into(),
        note: "a \"naïve\" note; with, marks".into(),
    }
}

fn host() -> Host {
    Host { format_version: FORMAT_VERSION, build: Some("b1".into()), ..Host::default() }
}

fn open(host: Host, folder: &Path, if_occupied: IfOccupied) -> Result<Recorder, Error> {
    let mut recorder = Recorder::new(host, |_| ());
    recorder.save_to(folder, if_occupied).map(|()| recorder)
}

fn record(folder: &Path, if_occupied: IfOccupied, samples: &[Sample]) -> Result<(), Error> {
    let has_counters = samples.iter().any(|sample| sample.effort.events.is_some());
    let mut recorder = open(Host { has_counters, ..host() }, folder, if_occupied)?;
    recorder.accept()?;
    samples.iter().try_for_each(|sample| recorder.record(sample.clone()))
}

fn written(samples: &[Sample]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), IfOccupied::Overwrite, samples).unwrap();
    fs::read(folder.path().join(SAMPLES_FILE)).unwrap()
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_rows_and_can_be_appended_to() {
    let whole = written(&[sample("first"), sample("é,2")]);
    let second_row = written(&[sample("first")]).len();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(SAMPLES_FILE);
    host().write(folder.path()).unwrap();
    for length in second_row..whole.len() {
        fs::write(&file, &whole[..length]).unwrap();
        let (before, _) = parse(&whole[..length]).unwrap();
        assert_eq!(before[0], sample("first"));
        assert!(before.iter().all(|it| it.seconds == 1.25e-7 && it.effort == before[0].effort));

        record(folder.path(), IfOccupied::Append, &[sample("third")]).unwrap();
        let expected = [before, vec![Sample { launch: 2, ..sample("third") }]].concat();
        assert_eq!(parse(fs::read(&file).unwrap()), Ok((expected, None)), "cut at {length}");
    }
}

#[test]
fn a_spreadsheet_changes_nothing() {
    let saved = "\u{feff}My results;;;\r\n;;;\r\n\
                 Status;Seconds;SIMD;Cutoff;Threads;Scheduler;Solver;Case;Workload;Remark\r\n\r\n\
                 ;;;;;;;;;\r\nok;5,00E-01;;;1,00;serial;\"array\";8,00;queens;fine";
    assert_eq!(parse(saved), parse([HEADER, ROW].concat()));
}

#[test]
fn damage_is_named_with_its_line() {
    for (from, to, cause) in [
        ("0.5", "fast", "seconds is 'fast', which is not a number of seconds"),
        ("0.5", "-0.5", "seconds is '-0.5'"),
        ("0.5", "NaN", "seconds is 'NaN'"),
        ("0.5", "0.00", "seconds is 0"),
        ("0.5", "", "seconds is empty"),
        ("0.5", "0,5", "10 fields, but the header has 9"),
        (",ok", "", "8 fields, but the header has 9"),
        ("ok", "fine", "status is 'fine'"),
        (",1,", ",1.5,", "threads is '1.5', which is not a whole number"),
        ("array", "", "solver is empty"),
        ("array", "\"array", "a quotation mark is never closed"),
    ] {
        let error = parse(["Title\n", HEADER, ROW, "\n", &ROW.replace(from, to), ROW].concat());
        let error = error.unwrap_err();
        assert!(error.starts_with(&format!("line 5: {cause}")), "{error}");
    }
    let no_seconds = parse(HEADER.replace("seconds", "time"));
    assert_eq!(no_seconds.unwrap_err(), "line 1: there is no column 'seconds'");
    assert_eq!(parse("").unwrap_err(), "the file is empty");
}

#[test]
fn a_later_launch_mends_a_timeout_but_not_a_wrong_answer() {
    let status_after = |first, launch| {
        let mut results = Results::default();
        results.add(Sample { status: first, ..sample("a") });
        results.add(Sample { launch, ..sample("a") });
        results.series()[0].status
    };
    assert_eq!(status_after(Status::Timeout, 1), Status::Timeout);
    assert_eq!(status_after(Status::Timeout, 2), Status::Ok);
    assert_eq!(status_after(Status::Wrong, 2), Status::Wrong);
}

#[test]
fn a_folder_is_not_shared_with_another_host_or_a_running_benchmark() {
    let folder = tempfile::tempdir().unwrap();
    let open = |cpu: &str, existing| {
        let host = Host { cpu: cpu.into(), ..host() };
        open(host, folder.path(), existing)
    };
    let refusal = |cpu, existing| open(cpu, existing).err().unwrap().to_string();
    let mut running = open("one", IfOccupied::Overwrite).unwrap();
    running.begin().unwrap();
    assert!(refusal("one", IfOccupied::Overwrite).ends_with("written by another benchmark"));
    drop(running);
    assert!(refusal("two", IfOccupied::Append).contains("cpu: one against two"));
}

#[test]
fn an_append_adds_what_solvers_say_of_themselves_and_keeps_their_order() {
    let folder = tempfile::tempdir().unwrap();
    let launch = |solvers: &[&str], about: &[(&str, &str, &str)]| {
        let about = about.iter().map(|&(solver, description, unit)| {
            (
                solver.into(),
                AboutSolver {
                    description: description.into(),
                    work_unit: unit.into(),
                    builds_on: None,
                },
            )
        });
        let solvers = solvers.iter().map(|&solver| solver.into()).collect();
        let info = WorkloadInfo { solvers, about: about.collect(), ..WorkloadInfo::default() };
        let workloads = [("queens".into(), info)].into();
        let host = Host { workloads, ..host() };
        open(host, folder.path(), IfOccupied::Append).unwrap().finish(None).unwrap();
        Results::open(folder.path(), &|_| ()).unwrap().host.unwrap().workloads["queens"].clone()
    };
    let older = launch(&["a", "c", "mine"], &[]);
    assert_eq!((older.description_of("c"), older.work_unit_of("c")), (None, "nodes".into()));

    let newer = launch(&["a", "b", "c", "d"], &[("c", "Joins lists", "pairs")]);
    assert_eq!(newer.solvers, ["a", "b", "c", "mine", "d"]);
    assert_eq!(newer.description_of("c").unwrap(), "Joins lists");
    assert_eq!(newer.work_unit_of("c"), "pairs");
}

#[test]
fn old_results_go_only_when_the_request_is_good_and_has_a_sample() {
    let folder = tempfile::tempdir().unwrap();
    let (file, backup) = (folder.path().join(SAMPLES_FILE), folder.path().join("backup"));
    let overwrite = || open(host(), folder.path(), IfOccupied::Overwrite).unwrap();
    drop(overwrite());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    record(folder.path(), IfOccupied::Overwrite, &[sample("old")]).unwrap();
    fs::hard_link(&file, &backup).unwrap();
    overwrite().record(sample("new")).unwrap();
    overwrite().accept().unwrap();
    assert_eq!(fs::read(&file).unwrap(), written(&[sample("old")]));
    record(folder.path(), IfOccupied::Overwrite, &[sample("new")]).unwrap();
    assert_eq!(fs::read(&file).unwrap(), written(&[sample("new")]));
    assert_eq!(fs::read(&backup).unwrap(), written(&[sample("old")]));
}

#[test]
fn an_append_keeps_all_that_an_editor_left_or_refuses() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(SAMPLES_FILE);
    host().write(folder.path()).unwrap();
    fs::write(&file, format!("Monday\n{HEADER}# on battery\n{ROW}").replace('\n', "\r\n")).unwrap();
    record(folder.path(), IfOccupied::Append, &[sample("a")]).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.starts_with("Monday\n") && text.contains("\n# on battery\n"), "{text}");
    assert_eq!(parse(text).unwrap().0.len(), 2);

    fs::write(&file, [HEADER, ROW].concat().replace('\n', ",mine\n")).unwrap();
    let refusal = record(folder.path(), IfOccupied::Append, &[sample("a")]).unwrap_err();
    assert!(refusal.to_string().contains("a column 'mine' that would be lost"), "{refusal}");
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn names_read_back_as_they_were_written(
        names in prop::collection::vec(prop::collection::vec(prop::sample::select(&[
            "8", "0", ".0", ",000", "e0", "Steal", "Fifo", "own", "'", "=", "-", "#", "\"", ";", "|", " ",
            "\t", "é", "<b>", "NA", "status", "\u{feff}",
        ][..]), 1..4), 4),
        size in prop::sample::select(&[None, Some(0), Some(8), Some(8000)][..]),
    ) {
        let [workload, case, solver, scheduler] = [0, 1, 2, 3].map(|it| one_line(&names[it].concat()));
        prop_assume!([&workload, &case, &solver].iter().all(|name| !name.is_empty()));
        let setup = Setup { scheduler, ..sample(&solver).key.setup };
        let sample = Sample { key: CellKey { workload, case, setup }, size, ..sample("") };
        let mut recorder = Recorder::new(host(), |_| ());
        recorder.record(sample.clone()).unwrap();
        prop_assert_eq!(recorder.samples(), [sample]);
    }

    #[test]
    fn no_damage_makes_the_reader_panic_or_accept_an_impossible_time(
        changes in prop::collection::vec((0..165usize, prop::sample::select(&b",;\"\n\r.0-e\xff\xc3\0"[..])), 1..6)
    ) {
        let mut bytes = [HEADER, ROW, ROW, ROW].concat().into_bytes();
        changes.into_iter().for_each(|(place, byte)| bytes[place] = byte);
        for sample in parse(bytes).map(|(samples, _)| samples).unwrap_or_default() {
            prop_assert!(sample.seconds > 0.0 && sample.seconds.is_finite());
        }
    }
}

#[test]
fn a_title_may_name_some_columns() {
    let titled = format!("Results by workload, solver, threads, seconds\n{HEADER}{ROW}");
    assert_eq!(parse(titled), parse(format!("{HEADER}{ROW}")));
}

#[test]
fn the_stored_format_stays() {
    let expected = "workload,case,solver,scheduler,threads,cutoff,simd,seconds,status,n,\
        cpu_seconds,gauge_seconds,batch,launch,nodes,peak_bytes,tasks,steals,busy_seconds,round,answer,note\n\
        queens,8,'=a,steal,2,3,avx2,0.000000125,ok,8,0.0000002,0.000017,40,1,2057,1048576,9,1,\
        0.25 0.5,7,92,\"a \"\"naïve\"\" note; with, marks\"\n";
    assert_eq!(String::from_utf8(written(&[sample("=a")])).unwrap(), expected);
}

#[test]
fn stripped_rows_read_but_a_cut_last_row_does_not() {
    let samples = ["a", "b"].map(|solver| Sample { note: String::new(), ..sample(solver) });
    let whole = String::from_utf8(written(&samples)).unwrap();
    let stripped = whole.replace(",\n", "\n");
    assert_eq!(parse(&stripped), Ok((samples.to_vec(), None)));

    // Cut within the count of nodes, which is 2057.
    let cut = |text: &str| text[..text.rfind("57,").unwrap()].to_owned();
    for text in [&whole, &stripped] {
        assert_eq!(parse(cut(text)), Ok((samples[..1].to_vec(), Some(3))));
    }
    let saved_by_an_editor = parse(cut(&whole) + "\n");
    assert_eq!(saved_by_an_editor.unwrap_err(), "line 3: 15 fields, but the header has 22");
    let lost_a_field = parse(whole.replacen(",2057", "", 1));
    assert_eq!(lost_a_field.unwrap_err(), "line 2: 21 fields, but the header has 22");
}

#[test]
fn an_undecodable_byte_matters_only_in_a_name() {
    let titled = [b"R\xe9sultats\n", HEADER.as_bytes(), ROW.as_bytes()].concat();
    assert_eq!(parse(&titled), parse([HEADER, ROW].concat()));
    let named = [&titled[..], b"queens,8,caf\xe9,serial,1,,,0.5,ok\n"].concat();
    assert_eq!(parse(named).unwrap_err(), format!("line 4: {}", crate::text::SAVE_AS_UTF8));

    let on_purpose = [sample("caf\u{fffd}")];
    assert_eq!(parse(written(&on_purpose)), Ok((on_purpose.into(), None)));
}

#[test]
fn utf16_and_any_line_ends_read() {
    let clean = [HEADER, ROW, ROW].concat();
    let utf16 = format!("\u{feff}{clean}").replace('\n', "\r\n").replace(',', "\t");
    let utf16 = Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(parse(utf16), parse(&clean));
    assert_eq!(parse(clean.replace('\n', "\r")), parse(&clean));
}

#[test]
fn counters_get_their_columns_when_a_launch_has_them() {
    let events = Some(CpuEvents { cycles: 30, instructions: 70, branch_misses: 2 });
    let counted = Sample { effort: Effort { events, ..sample("a").effort }, ..sample("a") };
    let launches =
        [sample("a"), Sample { launch: 2, ..counted }, Sample { launch: 3, ..sample("a") }];
    let folder = tempfile::tempdir().unwrap();
    for sample in launches.chunks(1) {
        record(folder.path(), IfOccupied::Append, sample).unwrap();
    }
    assert_eq!(parse(fs::read(folder.path().join(SAMPLES_FILE)).unwrap()).unwrap().0, launches);
    assert_eq!(Results::open(folder.path(), &|_| ()).unwrap().series()[0].effort.events, events);
}
