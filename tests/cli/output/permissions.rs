//! A file that is replaced keeps its owner's access and its access control list (ACL).

use super::{WRITERS, one_step_job};

#[test]
#[ignore = "needs setfacl"]
fn every_writer_keeps_the_acl_of_the_file_that_it_replaces() {
    for (command, name) in WRITERS {
        let sandbox = one_step_job();
        sandbox.write(name, "old");
        let before =
            sandbox.shell(&format!("setfacl --set u::rw,u:1000:rw,g::-,o::- {name}; getfacl -n {name}"));
        sandbox.sim(&format!("{command} {name}")).ok();
        assert_eq!(sandbox.shell(&format!("getfacl -n {name}")).ok(), before.ok(), "{command}");
    }
}

#[test]
#[ignore = "needs setfacl"]
fn a_file_without_an_acl_does_not_get_that_of_its_folder() {
    let sandbox = one_step_job();
    let before =
        sandbox.shell("echo old > out; chmod 640 out; setfacl -d -m u:1000:rw .; getfacl -n out").ok();
    sandbox.shell("$SIM -i in -o out && $SIM -i in -o new").ok();
    assert_eq!(sandbox.shell("getfacl -n out").ok(), before);
    sandbox.shell("getfacl -n new").prints(&["user:1000:rw"]);
}

/// In a container such as Apptainer's, the other users that an ACL names have no number.
#[test]
#[ignore = "needs setfacl and user namespaces"]
fn an_acl_that_cannot_be_copied_costs_no_result_and_opens_the_file_to_nobody() {
    let sandbox = one_step_job();
    if !sandbox.may_unshare("--map-root-user") {
        return;
    }
    sandbox.shell("echo old > out; setfacl --set u::rw,u:1000:rw,g::-,o::- out").ok();
    sandbox.shell("unshare --map-root-user $SIM -i in -o out -g 1").ok();
    assert_eq!(sandbox.read("out"), sandbox.read("right"));
    assert_eq!(sandbox.shell("stat -c %a out").ok(), "600\n");
}

#[test]
#[ignore = "needs root and setfacl"]
fn a_guest_who_replaces_a_file_keeps_its_owner_in_and_their_own_group_out() {
    let sandbox = one_step_job();
    // Each of these users has a group of the same number.
    const OWNER: u32 = 54001;
    const GUEST: u32 = 54002;
    const STRANGER: u32 = 54003;
    let prepare = format!("cp $SIM sim; chmod -R a+rwX .; echo old > out; chown {OWNER}:{OWNER} out");
    sandbox.shell(&format!("{prepare}; setfacl --set u::rw,u:{GUEST}:rw,g::r,o::- out")).ok();
    let run_as = |user: u32, group: u32, command: &str| {
        sandbox.shell(&format!("setpriv --reuid {user} --regid {group} --clear-groups {command}"))
    };
    run_as(GUEST, GUEST, "./sim -i in -o out -g 1").ok();
    run_as(OWNER, OWNER, "cmp out right").ok();
    run_as(STRANGER, OWNER, "cmp out right").ok();
    run_as(STRANGER, GUEST, "cat out").exits(1);
    run_as(OWNER, OWNER, "./sim -i in -o out -g 2").ok();
    run_as(GUEST, GUEST, "./sim -i in -o out -g 3").ok();
}

#[test]
#[ignore = "needs root"]
fn another_users_file_in_a_sticky_folder_is_refused_before_the_run() {
    let sandbox = one_step_job();
    sandbox.shell("cp $SIM sim; echo old > theirs; chmod -R a+rwX .; chmod +t .").ok();
    let as_user = "setpriv --reuid 54005 --regid 54005 --clear-groups ./sim -i in -o mine";
    sandbox.shell(&format!("{as_user} --report theirs")).refuses(&["theirs", "another user's"]);
    sandbox.shell(&format!("{as_user} && {as_user} && ./sim -i in -o mine")).ok();
}
