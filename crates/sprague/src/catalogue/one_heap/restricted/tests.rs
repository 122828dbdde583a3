use itertools::Itertools;

use crate::testing::answers::{agree, first_values, refusal, value};
use crate::{Basis, Natural};

const RULES: [&str; 14] = [
    "n // 2",
    "2 * n // 3",
    "n // 7 + 3",
    "n >> 3",
    "isqrt(n)",
    "(isqrt(8 * n + 1) - 1) // 2",
    "min(n, 3)",
    "min(n // 2, 300)",
    "max(0, n - 400)",
    "bit_length(n)",
    "ilog(n, 3)",
    "0 if n < 9 else (n - 9) // 2",
    "n - 2",
    "0",
];
const IRREGULAR: [&str; 5] =
    ["3 * (n // 5)", "isqrt(n) + n // 3", "n^2 - 90", "4 * isqrt(n)", "2 * n - 500"];

#[test]
fn the_recurrences_agree_with_the_table_beyond_the_heaps_that_they_sample() {
    let mut random = fastrand::Rng::with_seed(1);
    let regular = ["maximum", "minimum"].into_iter().cartesian_product(RULES);
    for (bound, rule) in regular.chain(IRREGULAR.map(|rule| ("maximum", rule))) {
        let game = format!("{bound}-nim:f=[{rule}]");
        let sums =
            (0..40).map(|_| format!("{game}({}) + *{}", random.u32(..3000), random.u32(..6)));
        let by_theorem =
            agree(sums).iter().filter(|solution| solution.method.contains("Levine")).count();
        assert_eq!(by_theorem, 40, "{game}");
    }
}

#[test]
fn levines_sequences_and_closed_forms_hold() {
    assert_eq!(first_values("maximum-nim:f=[(n-1)//2]", 17), "0 0 0 1 0 2 1 3 0 4 2 5 1 6 3 7 0");
    assert_eq!(first_values("maximum-nim:f=[isqrt(n)]", 17), "0 1 0 1 2 0 1 2 0 3 1 2 0 3 1 2 4");
    let odd_half = Natural::from(10u8).pow(100) >> 101;
    assert_eq!(value("maximum-nim:f=[(n-1)//2](10^100)"), odd_half.to_string());
    assert_eq!(value("minimum-nim:f=[(n-1)//2](10^100)"), "333");
    assert_eq!(value("maximum-nim:f=[6](10^100)"), "4");
}

#[test]
fn a_rule_that_falls_late_is_not_taken_for_monotone() {
    for rule in
        ["n // 2 if n < 1000 else 1", "n % 1000", "min(n, 2000 - n)", "n // 2 - n // 999 * 5"]
    {
        let solutions = agree([format!("maximum-nim:f=[{rule}](1500)")]);
        assert_eq!(solutions[0].basis, Basis::Computed, "{rule}");
        // The root keeps the prover away, which would answer some of these.
        let huge = format!("maximum-nim:f=[min(({rule}), isqrt(n)^2 + n)](10^30)");
        assert!(refusal(&huge).contains("monotone"), "{rule}");
    }
    assert!(refusal("minimum-nim:f=[min(n % 5, n * n)](10^30)").contains("falls at 5"));
    assert!(refusal("maximum-nim:f=[isqrt(n)](2*10^100)").contains("grows so slowly"));
    assert!(refusal("maximum-nim:f=[9 // (n - 3)](5)").contains("f(3)"));
}
