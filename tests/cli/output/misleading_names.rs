//! A file whose extension promises another format than it gets is warned of.

use crate::support::Sandbox;

#[test]
fn a_name_that_promises_a_format_which_we_do_not_write_gets_a_warning() {
    let sandbox = Sandbox::with_input("oO\n");
    for name in ["out.svg", "out.JPG", "out.mcl", "out.mcl.gz", "out.xlsx"] {
        sandbox.sim(&format!("-i in -o {name} -g 0")).says(&["warning", name, "matrix"]).ok();
    }
    for arguments in ["out.dat", "out.42", "out.svg --to matrix"] {
        assert_eq!(sandbox.sim(&format!("-i in -g 0 -o {arguments}")).exits(0).err, "");
    }
}

#[test]
fn data_under_the_name_of_another_format_gets_a_warning() {
    let sandbox = Sandbox::with_ox_grid(500, 400);
    let ran = sandbox.sim("-i in -o out --trace t.png --populations p.pdf --report r.svg").exits(0);
    ran.says(&["t.png gets JSON", "p.pdf gets CSV", "r.svg gets JSON"]);
    assert_eq!(
        sandbox.sim("-i in -o out --trace t.svg.gz --populations p.csv --report r.json").exits(0).err,
        ""
    );
    assert!(sandbox.shell("gzip -cd t.svg.gz").ok().contains("<svg"));
}
