//! Drives headless Chromium over its DevTools pipe, which carries JSON messages ending in NUL.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};

use serde_json::{Value, json};

use super::browser::Driver;
use crate::common::PATIENCE;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars \
    --disable-dev-shm-usage --disable-ipc-flooding-protection";

pub struct Chromium {
    process: Child,
    messages: Receiver<Value>,
    sent: u64,
    session: Option<Value>,
    faults: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Chromium {
    /// `None` if no browser is installed.
    pub fn start() -> Option<Chromium> {
        let (program, profile) =
            (crate::common::samples::tool("GOBETA_BROWSER", &NAMES)?, tempfile::tempdir().unwrap());
        let mut process = Command::new("sh")
            // The browser reads descriptor 3 and writes 4.
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .arg(format!("--user-data-dir={}", profile.path().display()))
            // It refuses to start as root with its sandbox on.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut texts = output.split(0).map_while(Result::ok);
            texts.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Chromium {
            process,
            messages,
            sent: 0,
            session: None,
            faults: Vec::new(),
            _profile: profile,
        };
        let mut tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        tab["flatten"] = true.into();
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for method in ["Runtime.enable", "Log.enable", "Page.enable"] {
            browser.call(method, json!({}));
        }
        Some(browser)
    }

    #[track_caller]
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut request = json!({ "id": self.sent, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let bytes = format!("{request}\0").into_bytes();
        self.process.stdin.as_mut().unwrap().write_all(&bytes).expect("a running browser");
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("the browser's answer");
            if message["id"] == self.sent {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            let bad = ["Runtime.exceptionThrown", "Page.javascriptDialogOpening"];
            let is_logged_error = message["params"]["entry"]["level"] == "error";
            if is_logged_error || bad.iter().any(|event| message["method"] == *event) {
                self.faults.push(message);
            }
        }
    }
}

impl Driver for Chromium {
    fn name(&self) -> &'static str {
        "chromium"
    }

    fn faults(&mut self) -> &mut Vec<Value> {
        &mut self.faults
    }

    fn evaluate(&mut self, script: &str) -> Result<Value, Value> {
        let request = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        if answer["exceptionDetails"].is_null() {
            Ok(answer["result"]["value"].take())
        } else {
            Err(answer)
        }
    }

    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({ "url": url }));
    }

    fn click_at(&mut self, x: &Value, y: &Value) {
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press(&mut self, key: &str, shift: bool) {
        let mut event =
            json!({ "type": "keyDown", "key": key, "modifiers": if shift { 8 } else { 0 } });
        if key == "Enter" {
            (event["text"], event["windowsVirtualKeyCode"]) = ("\r".into(), 13.into());
        }
        self.call("Input.dispatchKeyEvent", event);
    }

    fn resize(&mut self, [width, height]: [u32; 2]) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600 });
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    fn darken(&mut self) -> bool {
        let features = json!([{ "name": "prefers-color-scheme", "value": "dark" }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        true
    }

    fn capture(&mut self) -> Value {
        let mut clip = self.call("Page.getLayoutMetrics", json!({}))["cssContentSize"].take();
        clip["scale"] = 1.into();
        let request = json!({ "clip": clip, "captureBeyondViewport": true });
        self.call("Page.captureScreenshot", request)["data"].take()
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It takes the closing of its pipe as the order to leave, with all its processes.
        self.process.stdin = None;
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
