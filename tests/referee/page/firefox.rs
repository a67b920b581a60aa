//! Drives headless Firefox by WebDriver BiDi, over a WebSocket on the loopback interface.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::channel;

use serde_json::{Value, json};
use tungstenite::WebSocket;

use super::browser::Driver;
use crate::common::PATIENCE;

/// It can look up no host, and so stays off the network. A test follows links faster than it
/// would let a page.
const PREFERENCES: &str = r#"user_pref("network.dns.disabled", true);
user_pref("dom.navigation.locationChangeRateLimit.count", 0);
user_pref("dom.navigation.navigationRateLimit.count", 0);"#;

/// Linux never restarts a read that has a timeout, and any test's child that ends sends a signal.
#[derive(Debug)]
struct Restarting(TcpStream);

impl Read for Restarting {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                done => return done,
            }
        }
    }
}

impl Write for Restarting {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub struct Firefox {
    process: Child,
    socket: WebSocket<Restarting>,
    sent: u64,
    tab: Value,
    faults: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Firefox {
    /// `None` if it is not installed.
    pub fn start() -> Option<Firefox> {
        let program = crate::common::samples::tool("GOBETA_FIREFOX", &["firefox-esr", "firefox"])?;
        let profile = tempfile::tempdir().unwrap();
        std::fs::write(profile.path().join("user.js"), PREFERENCES).unwrap();
        let mut process = Command::new(program)
            .args(["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"])
            .arg(profile.path())
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (log, (sender, addresses)) =
            (BufReader::new(process.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                if let Some(address) = line.strip_prefix("WebDriver BiDi listening on ws://") {
                    let _ = sender.send(address.to_owned());
                }
            }
        });
        let address = addresses.recv_timeout(PATIENCE).expect("the browser's address");
        let stream = TcpStream::connect(&address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let (socket, _) =
            tungstenite::client(format!("ws://{address}/session"), Restarting(stream)).unwrap();
        let mut browser = Firefox {
            process,
            socket,
            sent: 0,
            tab: Value::Null,
            faults: Vec::new(),
            _profile: profile,
        };
        browser.call("session.new", json!({ "capabilities": {} }));
        let events = ["log.entryAdded", "browsingContext.userPromptOpened"];
        browser.call("session.subscribe", json!({ "events": events }));
        browser.tab =
            browser.call("browsingContext.create", json!({ "type": "tab" }))["context"].take();
        Some(browser)
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let request = json!({ "id": self.sent, "method": method, "params": params });
        self.socket.send(request.to_string().into()).expect("a running browser");
        loop {
            let message = self.socket.read().expect("the browser's answer");
            let message: Value = serde_json::from_slice(&message.into_data()).unwrap();
            if message["id"] == self.sent {
                return message;
            }
            if message["params"]["level"] == "error" || message["method"] != "log.entryAdded" {
                self.faults.push(message);
            }
        }
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut answer = self.request(method, params);
        assert_eq!(answer["type"], "success", "{method}: {answer}");
        answer["result"].take()
    }

    fn perform(&mut self, device: &str, actions: Value) {
        let actions = json!([{ "type": device, "id": device, "actions": actions }]);
        self.call("input.performActions", json!({ "context": self.tab, "actions": actions }));
    }
}

impl Driver for Firefox {
    fn name(&self) -> &'static str {
        "firefox"
    }

    fn faults(&mut self) -> &mut Vec<Value> {
        &mut self.faults
    }

    fn evaluate(&mut self, script: &str) -> Result<Value, Value> {
        let script = format!("(async () => JSON.stringify(await ({script}) ?? null))()");
        let request = json!({ "expression": script, "target": { "context": self.tab }, "awaitPromise": true });
        let answer = self.request("script.evaluate", request);
        let text = answer["result"]["result"]["value"].as_str();
        text.map(|text| serde_json::from_str(text).unwrap()).ok_or(answer)
    }

    fn navigate(&mut self, url: &str) {
        let request = json!({ "context": self.tab, "url": url, "wait": "complete" });
        self.call("browsingContext.navigate", request);
    }

    fn click_at(&mut self, x: &Value, y: &Value) {
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.perform("pointer", json!([{ "type": "pointerMove", "x": x, "y": y }, down, up]));
    }

    fn press(&mut self, key: &str, shift: bool) {
        // WebDriver names these keys by private code points.
        let key = match key {
            "Enter" => "\u{e006}",
            "Escape" => "\u{e00c}",
            "End" => "\u{e010}",
            "Home" => "\u{e011}",
            "ArrowLeft" => "\u{e012}",
            "ArrowRight" => "\u{e014}",
            letter => letter,
        };
        let keys = || shift.then_some("\u{e008}").into_iter().chain([key]);
        let down = keys().map(|key| json!({ "type": "keyDown", "value": key }));
        let up = keys().rev().map(|key| json!({ "type": "keyUp", "value": key }));
        self.perform("key", down.chain(up).collect());
    }

    fn resize(&mut self, [width, height]: [u32; 2]) {
        let request =
            json!({ "context": self.tab, "viewport": { "width": width, "height": height } });
        self.call("browsingContext.setViewport", request);
    }

    fn darken(&mut self) -> bool {
        false
    }

    fn capture(&mut self) -> Value {
        let request = json!({ "context": self.tab, "origin": "document" });
        self.call("browsingContext.captureScreenshot", request)["data"].take()
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        // Its other processes leave when this one has gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
