//! `check`, `grade` and `scale` run other programs in a work folder, so that they cost the user no file.

use sim_test_support::Rng;

use crate::support::{Ran, Sandbox};

/// Each takes `--command` next. `grade` needs `{program}` in it too.
const STUDIES: [&str; 3] =
    ["check -i in -g 1 -p 1", "scale -i in -g 1 -p 1 --runs 1 --warmup 0", "grade student -i in -g 1 -p 1"];

/// The program `mine` runs `script`, and then writes the right output.
fn setting(script: &str) -> Sandbox {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".oOxX", 20, 30));
    sandbox.write("student", "");
    sandbox.write("mine", format!("#!/bin/bash\nset -e\n{script}\n$SIM -q -i $1 -o $2 -g 1\n"));
    sandbox.shell("chmod +x mine").ok();
    sandbox
}

/// `command` gets the input and the output, and then `more` words.
fn study(sandbox: &Sandbox, study: &str, command: &str, more: &str) -> Ran {
    let program = if study.starts_with("grade") { "{program}" } else { "" };
    sandbox.shell(&format!(
        "PATH=$PWD/bin:$PATH $SIM {study} --command \"{command} {{input}} {{output}} {more} {program}\""
    ))
}

#[test]
fn no_export_replaces_a_file_that_the_command_names() {
    let sandbox = setting("");
    sandbox.shell("mkdir bin; cp mine bin/tool; cp mine 'my file'; cp mine mine.svg; ln -s mine link").ok();
    let before = sandbox.shell("cat mine mine.svg bin/tool my\\ file").ok();
    let exports = [
        &["--csv", "--json"][..],
        &["--csv", "--json", "--markdown", "--plot"],
        &["--csv", "--json", "--markdown"],
    ];
    for (name, exports) in STUDIES.into_iter().zip(exports) {
        for export in exports {
            study(&sandbox, &format!("{name} {export} mine.svg"), "./mine.svg", "").refuses(&["named twice"]);
        }
        for (command, file) in [
            ("bash mine", "mine"),
            ("bash mine", "link"),
            ("./link", "mine"),
            ("$PWD/mine", "./mine"),
            ("bash 'my file'", "'my file'"),
            ("bash --rcfile=mine", "mine"),
            ("sh -c 'cd .;./mine'", "mine"),
            ("tool", "bin/tool"),
            ("nice tool", "bin/tool"),
        ] {
            study(&sandbox, &format!("{name} --csv {file}"), command, "").refuses(&["named twice"]);
        }
    }
    assert_eq!(sandbox.shell("cat mine mine.svg bin/tool my\\ file").ok(), before);
}

#[test]
fn a_program_reads_the_users_files_and_changes_none() {
    let files = "notes.txt data/deep/notes.txt linked.txt runnable.txt linked-runnable.txt";
    let sandbox = setting(&format!(
        "for file in {files}; do grep -q mine $file; echo theirs >> $file; done
         touch data/new \"$(dirname \"$(realpath \"$0\")\")/beside\""
    ));
    // On vfat, and on the Windows disks of WSL, every file has the mode of a program.
    let prepare =
        "mkdir -p data/deep .far; echo mine | tee notes.txt data/deep/notes.txt runnable.txt .far/{a,b}
        chmod +x runnable.txt .far/b; ln -s .far/a linked.txt; ln -s .far/b linked-runnable.txt";
    sandbox.shell(prepare).ok();
    let look = format!("find . | sort; cat {files}");
    let before = sandbox.shell(&look).ok();
    for name in STUDIES {
        study(&sandbox, name, "./mine", files).ok();
        assert_eq!(sandbox.shell(&look).ok(), before, "{name}");
    }
    // One's own program needn't name what it uses.
    for name in &STUDIES[..2] {
        study(&sandbox, name, "./mine", "").ok();
        assert_eq!(sandbox.shell(&look).ok(), before, "{name}");
    }
}

#[test]
fn a_students_program_finds_only_what_the_command_names() {
    let sandbox = setting("test ! -e solution; test -e handout");
    sandbox.shell("touch solution handout").ok();
    study(&sandbox, STUDIES[2], "./mine", "handout").ok();
}

#[test]
fn a_compiled_program_and_a_linked_script_still_find_what_lies_beside_them() {
    let sandbox = setting("");
    let prepare = r#"mkdir .far; cp /bin/bash shell; mv mine .far/solve
        printf '#!/bin/bash\nexec "$(dirname "$(realpath "$0")")/solve" "$@"' > .far/start; chmod +x .far/start
        ln -s .far/start linked; echo 'exec "$(dirname "$(realpath /proc/$$/exe)")/.far/solve" "$@"' > script"#;
    sandbox.shell(prepare).ok();
    study(&sandbox, STUDIES[0], "./linked", "").ok();
    study(&sandbox, STUDIES[0], "./shell script", "").ok();
}

#[test]
fn only_its_owner_can_enter_the_work_folder_and_it_goes_afterwards() {
    let sandbox = setting("test $(stat -c %a \"$TMPDIR\"/sim-*) = 700");
    for name in STUDIES {
        let program = if name.starts_with("grade") { "{program}" } else { "" };
        let command = format!("$SIM {name} --command './mine {{input}} {{output}} {program}'");
        // The work folder lies in the folder that is copied into it.
        sandbox.shell(&format!("umask 0; mkdir -p tmp; TMPDIR=$PWD/tmp {command}")).ok();
        assert!(sandbox.list("tmp").is_empty());
    }
}

#[test]
fn what_is_too_large_or_cannot_be_copied_is_left_out() {
    let sandbox = setting("test ! -e huge; test ! -e fifo; test -e small");
    sandbox.shell("truncate -s 2G huge; touch small; mkfifo fifo; ln -s nowhere dangling; ln -s . loop").ok();
    study(&sandbox, STUDIES[0], "./mine", "").says(&["no room for all of huge", "full path"]).ok();
}

#[test]
#[ignore = "needs mount namespaces"]
fn a_script_runs_where_the_temporary_folder_forbids_programs() {
    let sandbox = setting("");
    if !sandbox.may_unshare("--map-root-user --mount") {
        return;
    }
    let check = format!("TMPDIR=$PWD/tmp $SIM {} --command './mine {{input}} {{output}}'", STUDIES[0]);
    sandbox.write("script", format!("mkdir tmp && mount -t tmpfs -o noexec tmpfs tmp && {check}"));
    sandbox.shell("unshare --map-root-user --mount bash script").ok();
}
