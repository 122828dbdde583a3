use super::*;
use crate::{Options, game, period};

/// Kayles, in version 1 of the format.
const SAMPLE: &str = r#"{"format":"sprague-period","version":1,"code":"0.77","preperiod":71,"period":12,
"heaps":168,"mask":0,"with_parity":false,"rare_heaps":167,"cycle":[7,4,1,2,8,1,4,7,2,1,8,2]}"#;

fn certify(name: &str) -> Certificate {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let options = Options { certificate: Some(path.clone()), ..Options::default() };
    period(&game(name).unwrap(), None, &options).unwrap();
    let verdict = crate::verify(&path, &options.budget).unwrap();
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
    assert_eq!(claim(71, 24).unwrap(), "the least period is 12");
    assert_eq!(claim(71, 6).unwrap(), "heaps 71 and 77 have different values");
}
