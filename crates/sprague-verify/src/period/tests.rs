use sprague::{Column, game, period};
use sprague_core::files::read_file;
use sprague_core::{Methods, Natural, Options};

use super::*;

/// Kayles, in version 1 of the format.
const SAMPLE: &str = r#"{"format":"sprague-period","version":1,"code":"0.77","preperiod":71,"period":12,
"heaps":168,"mask":0,"with_parity":false,"rare_heaps":167,"cycle":[7,4,1,2,8,1,4,7,2,1,8,2]}"#;

fn certify(name: &str) -> Certificate {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let options = Options { certificate: Some(path.clone()), ..Options::default() };
    period(&game(name).unwrap(), None, &options).unwrap();
    let verdict = sprague::verify(&path, &options.budget).unwrap();
    assert!(verdict.valid, "{verdict}");
    serde_json::from_str(&read_file(&path).unwrap()).unwrap()
}

fn flaw(certificate: &Certificate) -> Option<String> {
    certificate.verify(&Budget::default()).unwrap().flaw
}

#[test]
fn the_sample_of_version_1_is_valid() {
    assert_eq!(flaw(&serde_json::from_str(SAMPLE).unwrap()), None);
}

#[test]
fn certificates_of_every_kind_of_octal_game_are_valid() {
    for name in ["kayles", "0.137", "4.3", "4.0", "0.51", "0.356", "S(2,4,7)", "0.1", "0.33"] {
        certify(name);
    }
    let claim = certify("S(2,5,7)").verify(&Budget::default()).unwrap().claim;
    assert_eq!(claim, "the octal game 0.0300303, or S(2,5,7), has period 22 from heap 0");
    assert!(certify("0.127").with_parity);
    assert_eq!(certify("0.16").cycle.len(), 4096);
}

#[test]
fn every_change_is_rejected() {
    let sound = certify("0.156");
    let changes: [fn(&mut Certificate); 13] = [
        |it| it.code = "0.356".to_owned(),
        |it| it.code = "0.157".to_owned(),
        |it| it.code = "0.158".to_owned(),
        |it| it.period += 1,
        |it| it.period = 0,
        |it| it.preperiod = u64::MAX,
        |it| it.heaps -= 1,
        |it| it.mask ^= 1,
        |it| it.mask |= 1 << 20,
        |it| it.with_parity ^= true,
        |it| it.rare_heaps += 1,
        |it| it.cycle[100] ^= 1,
        |it| it.cycle.truncate(1),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut changed = sound.clone();
        change(&mut changed);
        assert!(flaw(&changed).is_some(), "change {number}");
    }
}

#[test]
fn a_false_claim_is_rejected_even_when_its_fields_agree() {
    let kayles: Certificate = serde_json::from_str(SAMPLE).unwrap();
    let claim = |preperiod: u64, period: u64| {
        let cycle = kayles.cycle.iter().cycle().skip((preperiod as usize + 1) % 12);
        let (cycle, heaps) =
            (cycle.take(period as usize).copied().collect(), 2 * (preperiod + period) + 2);
        flaw(&Certificate {
            preperiod,
            period,
            heaps,
            rare_heaps: heaps - 1,
            cycle,
            ..kayles.clone()
        })
    };
    assert_eq!(claim(71, 12), None);
    assert_eq!(claim(70, 12).unwrap(), "heaps 70 and 82 have different values");
    assert_eq!(claim(72, 12).unwrap(), "the period already holds from heap 71");
    assert_eq!(claim(71, 24).unwrap(), "the values repeat with the shorter period 12");
    assert_eq!(claim(71, 6).unwrap(), "heaps 71 and 77 have different values");
}

/// The values of a code, by the plain solver.
fn plain_values(code: &str, count: u64) -> Vec<u32> {
    let options = Options { methods: Methods::Plain, ..Options::default() };
    let heaps = Natural::ZERO..=(count - 1).into();
    match sprague::values(&game(code).unwrap(), heaps, &options).unwrap().values {
        Column::Small(values) => values,
        other => panic!("{other:?}"),
    }
}

/// A certificate whose fields all agree with the true values, whatever it claims.
fn consistent(
    code: &str,
    values: &[u32],
    (preperiod, period): (u64, u64),
    mask: u32,
    parity: Option<u64>,
) -> Certificate {
    let places = code.trim_end_matches('0').len() as u64 - 2;
    let heaps = 2 * (preperiod.max(1) + period) + places;
    let is_rare = |&heap: &u64| {
        let extra = parity.map_or(0, |amount| heap + amount);
        (u64::from((values[heap as usize] & mask).count_ones()) + extra).is_multiple_of(2)
    };
    Certificate {
        code: code.to_owned(),
        preperiod,
        period,
        heaps,
        mask,
        with_parity: parity.is_some(),
        rare_heaps: (1..heaps).filter(is_rare).count() as u64,
        cycle: values[preperiod as usize..][..period as usize].to_vec(),
        ..serde_json::from_str(SAMPLE).unwrap()
    }
}

/// The claim of period 64 is false, but the checker must first get every value and rare heap right.
#[test]
fn the_checker_computes_the_true_values_under_any_mask() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..120 {
        let digits: String = (0..random.u8(1..5)).map(|_| random.digit(8)).collect();
        let code = format!("{}.{digits}", if round % 5 == 0 { 4 } else { 0 });
        let splits = code.bytes().filter(u8::is_ascii_digit).positions(|digit| digit >= b'4');
        let parity = splits.map(|amount| amount as u64 % 2).all_equal_value().ok();
        let values = plain_values(&code, 140);
        let (mask, parity) = (random.u32(..16), parity.filter(|_| random.bool()));
        let claim = consistent(&code, &values, (0, 64), mask, parity);
        let mut game = check::read(&claim).unwrap();
        assert_eq!(
            check::replay(&claim, &mut game, claim.heaps, &Budget::default()).unwrap(),
            None
        );
        let found = game.values.iter().map(|&value| u32::from(value)).collect_vec();
        assert_eq!(found, values[..claim.heaps as usize], "{claim:?}");
        assert_eq!(game.rare.len() as u64, claim.rare_heaps, "{claim:?}");
    }
}

#[test]
fn of_all_short_claims_only_the_true_one_is_valid() {
    for (code, truth) in
        [("0.31", (3, 2)), ("0.51", (1, 1)), ("0.33", (0, 3)), ("4.7", (1, 2)), ("0.001", (4, 1))]
    {
        let values = plain_values(code, 40);
        let claims = itertools::iproduct!(0..7, 1..7);
        let valid =
            claims.filter(|&claim| flaw(&consistent(code, &values, claim, 1, None)).is_none());
        assert_eq!(valid.collect_vec(), [truth], "{code}");
    }
}

/// At a depth of 32 the witnesses are missed at first, so the stream starts again several times.
#[test]
fn values_that_are_not_kept_give_the_same_verdicts_on_any_threads() {
    for (game, threads) in [("0.356", 1), ("0.644", 2), ("0.156", 3), ("0.127", 2), ("0.45", 1)] {
        let (sound, budget) = (certify(game), Budget::default().with_threads(threads));
        let (start, period) = (sound.preperiod, sound.period);
        let values = sprague::values(
            &sprague::game(game).unwrap(),
            Natural::ZERO..=(3 * sound.heaps).into(),
            &Options::default(),
        );
        let Column::Small(values) = values.unwrap().values else { panic!("{game}") };
        let parity = sound.with_parity.then(|| game.find(['4', '5', '6', '7']).unwrap() as u64 - 1);
        let claims = [(start, period), (start - 1, period), (start + 1, period)];
        for claim in claims.into_iter().chain([(start, period + 2), (start, 2 * period)]) {
            let changed = consistent(game, &values, claim, sound.mask, parity);
            let [streamed, kept] =
                [32, 1 << 20].map(|depth| check::flaw(&changed, depth, &budget).unwrap());
            assert_eq!(streamed, kept, "{game} {claim:?}");
            assert_eq!(kept.is_none(), claim == (start, period), "{game} {claim:?}");
        }
    }
}

#[test]
fn a_long_run_needs_less_memory_than_its_values() {
    let sound = certify("0.56");
    let under = |depth| check::flaw(&sound, depth, &Budget::default().with_memory(sound.heaps));
    assert_eq!(under(1 << 12).unwrap(), None);
    assert!(under(1 << 20).is_err());
}

#[test]
fn a_rare_heap_that_is_not_declared_is_found() {
    let sound = certify("0.356");
    let hidden = Certificate { rare_heaps: sound.rare_heaps - 1, ..sound };
    let found = check::flaw(&hidden, 32, &Budget::default()).unwrap().unwrap();
    assert!(found.contains("more rare heaps"), "{found}");
}

#[test]
fn each_flaw_is_named() {
    let kayles: Certificate = serde_json::from_str(SAMPLE).unwrap();
    type Change = fn(&mut Certificate);
    let changes: [(Change, &str); 10] = [
        (|it| it.code = "2.77".to_owned(), "not a finite octal code"),
        (|it| it.code = "0.78".to_owned(), "not a finite octal code"),
        (|it| it.heaps += 1, "number of heaps"),
        (|it| (it.period, it.heaps, it.cycle) = (0, 144, vec![]), "number of heaps"),
        (|it| it.cycle.push(7), "wrong number of values"),
        (|it| it.with_parity = true, "parity cannot count"),
        (|it| it.cycle[3] = 9, "heap 74 has the value 2, and not 9"),
        (|it| it.mask = 16, "a bit that no value has"),
        (|it| it.rare_heaps = 166, "by heap 167 there are more"),
        (|it| it.rare_heaps = 168, "167 heaps are rare, and not 168"),
    ];
    for (change, cause) in changes {
        let mut changed = kayles.clone();
        change(&mut changed);
        let found = flaw(&changed);
        assert!(found.as_ref().is_some_and(|found| found.contains(cause)), "{cause}: {found:?}");
    }
}
