//! Public files that nobody here wrote, read in place from `../shared/data`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Ran, Sandbox};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name)
}

fn sim(input: &Path, options: &str) -> Ran {
    Sandbox::new().sim(&format!("-i '{}' -o - {options}", input.display()))
}

fn rows_of(path: &Path) -> Vec<String> {
    fs::read_to_string(path).unwrap().split_whitespace().map(String::from).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_course_run_is_reproduced_step_by_step() {
    let sets = [
        ("fall2024/six_by_six_v2", "ox", 101),
        ("fall2024/student_1000x100", "ox", 2),
        ("2025/six_by_six", "cs3361-2025", 101),
        ("spring2026/ten_by_ten", "cs3361-spring2026", 101),
        ("spring2024/six_by_six", "cs3361-spring2024", 101),
        ("fall2020/20x40", "cs3361-fall2020", 2),
        ("fall2022/10x20", "cs3361-fall2022", 2),
        ("fall2023/pdf_5x5", "cs3361-fall2023", 5),
    ];
    for (set, rule, known_steps) in sets {
        let step = |number: usize| data(&format!("course/{set}/time_step_{number}.dat"));
        let known: Vec<usize> = (0..=100).filter(|&number| step(number).exists()).collect();
        assert_eq!(known.len(), known_steps, "{set}");
        for (workers, transport) in
            [1, 2, 3, 7, 16].into_iter().flat_map(|workers| [(workers, "shm"), (workers, "pipe")])
        {
            let (sandbox, last) = (Sandbox::new(), known[known.len() - 1]);
            let options =
                format!("--rule {rule} -g {last} -p {workers} --transport {transport} --every {}", known[1]);
            sandbox.sim(&format!("-i '{}' -o out --snapshots steps {options}", step(0).display())).ok();
            assert_eq!(rows_of(&sandbox.path("out")), rows_of(&step(last)), "{set} {options}");
            for &number in &known {
                assert_eq!(
                    rows_of(&sandbox.path(&format!("steps/time_step_{number}.dat"))),
                    rows_of(&step(number)),
                    "{set} {options} step {number}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_course_input_is_read_whole() {
    for entry in fs::read_dir(data("inputs")).unwrap() {
        let path = entry.unwrap().path();
        let term = path.file_name().unwrap().to_str().unwrap().split('-').next().unwrap();
        assert!(
            sim(&path, &format!("--rule cs3361-{term} -g 0 -p 3")).ok().lines().eq(rows_of(&path)),
            "{path:?}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_pattern_runs_or_is_refused_by_name() {
    for entry in fs::read_dir(data("patterns")).unwrap() {
        let path = entry.unwrap().path();
        let ran = sim(&path, "-g 30");
        match path.file_name().unwrap().to_str().unwrap() {
            "bosco.rle" => ran.refuses(&["Larger than Life"]),
            "sweet-revenge.rle" => ran.refuses(&["Hensel"]),
            "Klein-bottle.rle" => ran.refuses(&["Klein", "LifeHistory"]),
            "pulsars-in-tube.rle" => ran.refuses(&["half-infinite"]),
            "nick-gotts-1.mc" => ran.refuses(&["macrocell"]),
            "handout-sample.txt" => {
                ran.refuses(&["25 rows", "only 22", "--pad"]);
                assert_eq!(sim(&path, "--pad").says(&["3 missing rows"]).ok().lines().count(), 27);
                assert_eq!(
                    Sandbox::new().sim(&format!("watch '{}' -g 0", path.display())).ok().lines().count(),
                    25
                );
            }
            name => assert!(ran.ok() == sim(&path, "-g 30 -p 3").ok(), "{name}"),
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn ice_nine_is_first_full_at_generation_435374() {
    let is_full = |generations: u32| {
        !sim(&data("patterns/ice-nine.rle"), &format!("-g {generations} --to matrix")).ok().contains('0')
    };
    assert_eq!((is_full(435_373), is_full(435_374)), (false, true));
}
