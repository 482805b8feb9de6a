//! Arguments that can't work are refused at once.

use crate::support::Sandbox;

#[test]
fn bad_usage_is_refused_before_any_work() {
    let sandbox = Sandbox::with_input("oO\n");
    let foreign_kernel = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, phrase) in [
        ("-i in", "--output"),
        ("-i nowhere -o out", "nowhere"),
        ("-i . -o out", "directory"),
        ("-i in -o nowhere/out", "nowhere/out"),
        ("-i in -o .", "directory"),
        ("-i in -o out -p 0", "1 to 1024"),
        ("-i in -o out -p 1025", "1 to 1024"),
        (&format!("-i in -o out --kernel {foreign_kernel}"), foreign_kernel),
        ("-i in -o out.cells", "5 states"),
        ("-i in -o out --rule life", "unknown symbol"),
        ("-i in -o out --resume", "--snapshots"),
        ("-i in -o out --every 5", "--snapshots"),
        ("-i in -o out --report out", "named twice"),
        ("-i in -o out --report in", "named twice"),
        ("-i in -o out --cols 1", "doesn't fit"),
    ] {
        sandbox.sim(&format!("{arguments} -g 1000000000000")).refuses(&[phrase]);
    }
    assert_eq!(sandbox.list(""), ["in"]);
}
