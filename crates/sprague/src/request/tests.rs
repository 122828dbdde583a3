use serde_json::{Value, json};

use super::{Request, fields};
use crate::{Budget, Notation, Result};

fn ask(request: Value) -> Result<Value> {
    let request: Request = fields::read(request.as_object().unwrap())?;
    let topic = request.topic(&Notation::without_files())?;
    Ok(json!(request.answer(&topic, &request.options(Budget::default()))?))
}

#[test]
fn ranges_and_settings_reach_the_question() {
    let values = json!({"question": "values", "game": "nim", "from": "10^3", "to": 1.002e3});
    assert_eq!(ask(values).unwrap()["values"], json!([1000, 1001, 1002]));
    let slice = json!({"x": 1, "y": [2, 3]});
    let losing = json!({"question": "losing", "game": "nim", "heaps": 3, "to": 7, "slice": slice});
    assert_eq!(ask(losing).unwrap()["positions"], json!([[1, 2, 3], [1, 3, 2]]));
    let solved = ask(json!({"position": "nim(1) + nim(1)", "misere": true, "remoteness": true}));
    assert_eq!(solved.map(|it| json!([it["outcome"], it["remoteness"]])).unwrap(), json!(["N", 2]));
    let equation = json!({"question": "canonical", "position": "*2 + *2 = {*2, *3}"});
    assert_eq!(ask(equation).unwrap()["equal"], true);
}

#[test]
fn a_field_is_honoured_or_refused_by_name() {
    for (request, cause) in [
        (json!({"question": "values", "game": "nim"}), "`to` is missing"),
        (json!({"question": "check", "game": "nim", "to": 1}), "`claim` is missing"),
        (json!({"position": "*1", "to": 3}), "`to` does not apply"),
        (json!({"question": "moves", "position": "*1", "remoteness": true}), "`remoteness` does"),
        (json!({"question": "genus", "position": "*1", "to": 3}), "for a whole game"),
        (json!({"position": "*1", "threads": 0}), "`threads` must be"),
        (json!({"seed": "2^64"}), "`seed`: the number is over"),
        (json!({"to": 1e20}), "`to`: it must be a number, in quotes"),
        (json!({"timeout": -1}), "`timeout`: it must be"),
        (json!({"checkpoint": "saved"}), "unknown field `checkpoint`"),
        (json!({"certificate": "proof"}), "unknown field `certificate`"),
    ] {
        let error = ask(request).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}
