use std::time::Duration;

use lastmove_rules::catalog::{self, BUILT_INS};
use lastmove_web::Limits;
use serde_json::{Value, json};

use crate::client::Client;

fn text(name: &str) -> String {
    catalog::named(name).unwrap().text().into()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_table_comes_with_its_period() {
    let client = Client::start(Limits::default());
    let table = client.ask("table", json!({ "source": text("subtract:1,2"), "size": 8, "grundy": true })).json();
    assert_eq!(column(&table["rows"], "value"), json!(["0", "1", "2", "0", "1", "2", "0", "1", "2"]));
    assert_eq!(table["period"], 3);
}

#[test]
fn the_usual_table_shrinks_to_what_comes_quickly() {
    let client = Client::start(Limits { typing_time: Duration::from_secs(25), ..Limits::default() });
    let source = "def moves(n):\n    while n == 9:\n        pass\n    if n > 0:\n        yield n - 1\n";
    let table = client.ask("table", json!({ "source": source })).json();
    assert!(table["size"].as_u64().is_some_and(|size| size < 9), "{table}");
    assert!(table["unfinished"].as_str().unwrap().contains("endless loop"));
}

#[test]
fn a_fault_is_placed_as_the_editor_counts() {
    let client = Client::start(Limits::default());
    let source = "# 🎲 é\ndef moves(n):\n    yield m\n";
    let refusal = client.ask("outline", json!({ "source": source })).json();
    let end = source.trim_end().encode_utf16().count();
    assert_eq!(refusal["fault"]["range"], json!([end - 1, end]));
}

#[test]
fn a_leaf_is_the_target_of_the_move_that_removes_it() {
    let client = Client::start(Limits::default());
    let solution = client.ask("explain", json!({ "source": text("leaves"), "question": "7-8 8-9 root=7" })).json();
    let choices = solution["standing"]["choices"].as_array().unwrap();
    let outcome = |node| &choices.iter().find(|choice| choice["targets"][0]["node"] == node).unwrap()["outcome"];
    assert_eq!((outcome("7"), outcome("9")), (&json!("win"), &json!("loss")));
}

#[test]
fn claims_are_proved_refuted_or_refused() {
    let client = Client::start(Limits::default());
    let prove = |claim| client.ask("prove", json!({ "source": text("divisor"), "claim": claim })).json();
    assert_eq!(prove("n % 2 == 0")["status"], "proved");
    assert_eq!(prove("n % 2 == 0 and n != 12")["counterexample"], "12");
    let refusal = prove("m % 2 == 0");
    assert!(refusal["message"].is_string() && refusal["fault"].is_null(), "{refusal}");
}

#[test]
fn every_built_in_has_a_table_and_can_be_played() {
    let client = Client::start(Limits::default());
    for game in BUILT_INS {
        let ask = |topic, question: &Value, parts: &Value| {
            let details = json!({ "source": game.text, "seed": 0, "question": question, "parts": parts });
            let reply = client.ask(topic, details);
            assert_eq!(reply.status, 200, "{topic} of {}: {}", game.name, reply.body);
            reply.json()
        };
        let none = &Value::Null;
        assert_ne!(ask("table", none, none)["rows"], json!([]), "{}", game.name);
        let question = &ask("opening", none, none);
        let reply = ask("reply", question, none);
        assert_eq!(ask("explain", question, &reply["parts"])["standing"]["text"], reply["text"], "{}", game.name);
    }
}

#[test]
fn points_are_counted_on_the_board_of_the_question_and_never_rounded() {
    let source = "from lastmove import gain
def start(n, k):
    global worth
    worth = k
    return n
def moves(n):
    if n: yield gain(worth, n - 1)";
    let details = json!({ "source": source, "question": "2 2**53+1", "parts": ["1"] });
    let standing = &Client::start(Limits::default()).ask("explain", details).json()["standing"];
    let (choice, large) = (&standing["choices"][0], &json!("9007199254740993"));
    assert_eq!([&standing["score"], &choice["score"], &choice["points"]], [large; 3]);
}
