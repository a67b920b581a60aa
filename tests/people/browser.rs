//! Drives headless Chromium over its DevTools pipe, which carries JSON messages ending in NUL.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::common::PATIENCE;

const NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];
const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars \
    --disable-dev-shm-usage";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    sent: u64,
    session: Option<Value>,
    /// Exceptions, refusals by the page's policy, and dialogs.
    pub faults: Vec<Value>,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `None` if no browser is installed.
    pub fn start() -> Option<Browser> {
        let (program, profile) =
            (crate::tool("GOBETA_BROWSER", &NAMES)?, tempfile::tempdir().unwrap());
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
        let mut browser = Browser {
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
    pub fn call(&mut self, method: &str, params: Value) -> Value {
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

    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        let request = json!({ "expression": script, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let deadline = Instant::now() + PATIENCE;
        while self.eval(&format!("Boolean({condition})")) != true {
            assert!(self.faults.is_empty(), "{:?}", self.faults);
            assert!(Instant::now() < deadline, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Loads the page afresh, and waits until it is drawn.
    #[track_caller]
    pub fn open(&mut self, page: &Path, fragment: &str) {
        let url = format!("file://{}?{}#{fragment}", page.display(), self.sent);
        self.call("Page.navigate", json!({ "url": url }));
        self.wait_for("document.body?.dataset.ready");
    }

    /// The text of the first element that `selector` finds, as it is shown.
    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        let script =
            format!("(it => it.value || it.innerText)(document.querySelector({selector:?}))");
        self.eval(&script).as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, wanted: &str) {
        let text = self.text(selector);
        assert!(text.contains(wanted), "no {wanted:?} in {selector}: {text}");
    }

    pub fn count(&mut self, selector: &str) -> Value {
        self.eval(&format!("document.querySelectorAll({selector:?}).length"))
    }

    /// Clicks with the mouse, so that a covered or hidden element is not reached.
    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let centre = self.eval(&format!(
            "(it => (it.scrollIntoView({{ block: 'nearest' }}), it = it.getBoundingClientRect(), \
             [it.x + it.width / 2, it.y + it.height / 2]))(document.querySelector({selector:?}))"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": centre[0], "y": centre[1], "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn press(&mut self, key: &str, shift: bool) {
        let event =
            json!({ "type": "keyDown", "key": key, "modifiers": if shift { 8 } else { 0 } });
        self.call("Input.dispatchKeyEvent", event);
    }

    /// `scheme` is `light` or `dark`.
    pub fn emulate(&mut self, [width, height]: [u32; 2], scheme: &str) {
        let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600 });
        self.call("Emulation.setDeviceMetricsOverride", screen);
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.call("Emulation.setEmulatedMedia", json!({ "features": features }));
    }

    /// Leaves a picture of the whole page in `target/tmp`, for a person to look at.
    pub fn screenshot(&mut self, name: &str) {
        let mut clip = self.call("Page.getLayoutMetrics", json!({}))["cssContentSize"].take();
        clip["scale"] = 1.into();
        let shot = self
            .call("Page.captureScreenshot", json!({ "clip": clip, "captureBeyondViewport": true }));
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")), png)
            .unwrap();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It takes the closing of its pipe as the order to leave, with all its processes.
        self.process.stdin = None;
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
