//! `serve`, as far as its socket. The requests and the page are tested in their own crate.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::json;

use crate::program::lastmove;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn ask(address: &str, request: &str, body: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    let headers = format!("Host: {address}\r\nConnection: close\r\nContent-Type: application/json");
    write!(stream, "{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    stream.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    response
}

#[test]
fn the_page_is_served_and_its_rules_are_compiled() {
    let mut program = lastmove("serve --port 0");
    let mut server = Server(program.command.spawn().unwrap());
    let line = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let address = line.split('/').nth(2).unwrap();

    assert!(ask(address, "GET /", "").contains("<title>lastmove"));
    let rules = json!({"source": "def moves(stones):\n    yield from range(stones)\n"});
    assert!(ask(address, "POST /api/outline", &rules.to_string()).contains("stones"));
    lastmove(&format!("serve --port {}", address.split_once(':').unwrap().1)).assert_refused("cannot listen on port");
}
