//! Lists of the live cells' coordinates, as other courses hand them out.

use crate::support::run;

#[test]
fn coordinates_keep_their_shape_and_give_the_generations() {
    for (input, options, output) in [
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", "", "4\n5\n7\n3\n0 2\n1 2\n2 2\n"),
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", "-g 2", "4\n5\n7\n3\n1 1\n1 2\n1 3\n"),
        ("4 5\n3\n1 1\n1 2\n1 3\n", "-g 1", "4 5\n3\n0 2\n1 2\n2 2\n"),
        ("4,5,1,3\n1, 1\n1, 2\n1, 3\n", "", "4,5,1,3\n0, 2\n1, 2\n2, 2\n"),
        ("4 5 3 1 1 1 2 1 3", "-g 1", "4 5 3\n0 2\n1 2\n2 2\n"),
        ("4\n5\n0\n", "", "4\n5\n0\n"),
        ("1,1\n1,2\n1,3\n", "-g 1 --from coords --rows 9 --cols 9", "0,2\n1,2\n2,2\n"),
        ("0 1\n", "-g 0 --from coords --rows 2 --cols 4 --to matrix", "0100\n0000\n"),
    ] {
        assert_eq!(run(input, options).ok(), output, "{input:?}");
    }
}
