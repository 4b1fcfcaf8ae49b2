use std::thread;
use std::time::Duration;

use lastmove_web::Limits;
use serde_json::json;

use crate::client::{Client, read};

const TAKE_ONE: &str = "def moves(n):\n    if n > 0:\n        yield n - 1\n";
const ENDLESS: &str = "def moves(n):\n    while True:\n        pass\n    yield n\n";

#[test]
fn listens_on_loopback_alone() {
    assert!(Client::start(Limits::default()).address.ip().is_loopback());
}

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let client = Client::start(Limits::default());
    let port = client.address.port();
    let status = |line, headers: &str| read(client.send(line, &headers.replace("PORT", &port.to_string()), "")).status;
    for own in ["Host: 127.0.0.1:PORT\r\n", "Host: localhost:PORT\r\nOrigin: http://localhost:PORT\r\n"] {
        assert_eq!(status("GET /", own), 200, "{own}");
    }
    for foreign in [
        "",
        "Host: example.test:PORT\r\n",
        "Host: example.test:PORT\r\nOrigin: http://example.test:PORT\r\n",
        "Host: localhost.example.test:PORT\r\n",
        "Host: 127.0.0.1:PORT.example.test\r\n",
        "Host: localhost:PORT\r\nHost: example.test\r\n",
        "Host: localhost:PORT\r\nOrigin: http://example.test\r\n",
        "Host: localhost:PORT\r\nOrigin: http://localhost:1\r\n",
        "Host: localhost:PORT\r\nOrigin: null\r\n",
    ] {
        for line in ["GET /", "GET /api/games", "POST /api/table", "OPTIONS /api/table"] {
            assert_eq!(status(line, foreign), 403, "{line} {foreign}");
        }
    }
}

#[test]
fn serves_its_assets_and_nothing_else() {
    let client = Client::start(Limits::default());
    let page = client.get("/");
    assert!(page.body.contains("<title>lastmove</title>"));
    assert!(page.head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    assert!(client.get("/vendor/codemirror.js").head.contains("text/javascript"));
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/eslint.config.js").replace(' ', "%20");
    for path in
        ["/eslint.config.js", "/../eslint.config.js", "/%2e%2e/eslint.config.js", "/style", &format!("/{beside}")]
    {
        assert_eq!(client.get(path).status, 404, "{path}");
    }
}

#[test]
fn a_request_must_be_json_of_a_modest_size() {
    let client = Client::start(Limits::default());
    let body = json!({ "source": TAKE_ONE }).to_string();
    assert_eq!(
        read(client.send("POST /api/table", &(client.host() + "Content-Type: text/plain\r\n"), &body)).status,
        415
    );
    assert_eq!(client.ask("table", json!({ "source": 1 })).status, 422);
    assert_eq!(client.ask("table", json!({ "source": "#".repeat(2 << 20) })).status, 413);
    let table = client.ask("table", json!({ "source": TAKE_ONE, "size": u64::MAX })).json();
    assert_eq!(table["rows"].as_array().unwrap().len(), 10_000);
    assert_eq!(table["unfinished"], "the page's table stops at size 9999.");
}

#[test]
fn endless_rules_meet_the_time_limit() {
    let time = Duration::from_millis(200);
    let client = Client::start(Limits { typing_time: time, thinking_time: time, ..Limits::default() });
    let at_import = format!("while True:\n    pass\n{TAKE_ONE}");
    for source in [ENDLESS, &at_import] {
        for topic in ["table", "explain", "reply", "find"] {
            let reply = client.ask(topic, json!({ "source": source, "question": "3" }));
            assert!(reply.body.contains("the time limit was reached"), "{topic}: {}", reply.body);
        }
    }
    assert_eq!(client.get("/").status, 200);
}

#[test]
fn greedy_rules_meet_the_memory_limit() {
    let client = Client::start(Limits { memory: 32 << 20, ..Limits::default() });
    let source = "def moves(n):\n    a = [n]\n    while True:\n        a = a + a\n    yield len(a)\n";
    let reply = client.ask("explain", json!({ "source": source, "question": "3" }));
    assert_eq!(reply.json()["message"], "unknown: the memory limit was reached");
}

#[test]
fn closing_the_connection_frees_the_worker() {
    let client = Client::start(Limits { typing_time: Duration::from_secs(3600), workers: 1, ..Limits::default() });
    let abandoned = client.send_json("table", &json!({ "source": ENDLESS }));
    thread::sleep(Duration::from_millis(200));
    drop(abandoned);
    assert_eq!(client.ask("table", json!({ "source": TAKE_ONE })).status, 200);
}
