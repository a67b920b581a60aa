//! What the tests of the page do with a browser, whichever it is.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::common::PATIENCE;

pub const DESKTOP: [u32; 2] = [1200, 900];
pub const PHONE: [u32; 2] = [360, 740];

pub trait Driver {
    fn name(&self) -> &'static str;
    /// Exceptions, refusals by the page's policy, and dialogs.
    fn faults(&mut self) -> &mut Vec<Value>;
    fn evaluate(&mut self, script: &str) -> Result<Value, Value>;
    fn navigate(&mut self, url: &str);
    fn click_at(&mut self, x: &Value, y: &Value);
    fn press(&mut self, key: &str, shift: bool);
    fn resize(&mut self, size: [u32; 2]);
    /// Turns on dark mode, if that can be done.
    fn darken(&mut self) -> bool;
    /// The whole page, as a PNG in Base64.
    fn capture(&mut self) -> Value;
}

pub type Browser = dyn Driver;

impl Browser {
    #[track_caller]
    pub fn eval(&mut self, script: &str) -> Value {
        match self.evaluate(script) {
            Ok(value) => value,
            Err(error) => panic!("{script}: {error}"),
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let deadline = Instant::now() + PATIENCE;
        while self.evaluate(&format!("Boolean({condition})")) != Ok(true.into()) {
            assert!(self.faults().is_empty(), "{:?}", self.faults());
            assert!(Instant::now() < deadline, "never true: {condition}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn open(&mut self, page: &Path, fragment: &str) {
        self.visit(&format!("file://{}", page.display()), fragment);
    }

    /// Loads the page afresh, and waits until it is drawn.
    #[track_caller]
    pub fn visit(&mut self, url: &str, fragment: &str) {
        static VISITS: AtomicU64 = AtomicU64::new(0);
        let visit = VISITS.fetch_add(1, Ordering::Relaxed);
        self.navigate(&format!("{url}?{visit}#{fragment}"));
        self.wait_for(&format!("location.search === '?{visit}' && document.body.dataset.ready"));
    }

    #[track_caller]
    pub fn reload(&mut self) {
        self.eval("(delete document.body.dataset.ready, setTimeout(() => location.reload()))");
        self.wait_for("document.body.dataset.ready");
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
            "(it => (it.scrollIntoView({{ block: 'nearest' }}), it = it.getClientRects()[0], \
             [it.x + it.width / 2, it.y + it.height / 2].map(Math.round)))\
             (document.querySelector({selector:?}))"
        ));
        self.click_at(&centre[0], &centre[1]);
    }

    /// Picks from a menu.
    #[track_caller]
    pub fn choose(&mut self, selector: &str, value: &str) {
        let script = format!(
            "(it => (it.value = {value:?}, it.dispatchEvent(new Event('change')), it.value))\
             (document.querySelector({selector:?}))"
        );
        assert_eq!(self.eval(&script), value);
    }

    /// Replaces the text of a field.
    #[track_caller]
    pub fn type_into(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "(it => (it.focus(), it.value = {text:?}, it.dispatchEvent(new Event('input'))))\
             (document.querySelector({selector:?}))"
        ));
    }

    /// The whole of the element is on the screen.
    #[track_caller]
    pub fn has_in_view(&mut self, selector: &str) {
        let script = format!(
            "(box => box.height > 0 && box.top >= -1 && box.bottom <= innerHeight + 1)\
             (document.querySelector({selector:?}).getBoundingClientRect())"
        );
        assert_eq!(self.eval(&script), true, "{selector} is not in view");
    }

    /// Leaves the screen at the size of a desktop's.
    #[track_caller]
    pub fn fits_each_screen(&mut self, name: &str) {
        for (screen, size) in [("phone", PHONE), ("desktop", DESKTOP)] {
            self.resize(size);
            self.fits();
            self.screenshot(&format!("{name}-{screen}"));
        }
    }

    /// Nothing but the crosstable, the marks and the times may need scrolling sideways.
    #[track_caller]
    pub fn fits(&mut self) {
        let script = "[document.documentElement, ...document.querySelectorAll('.scrolls')]\
            .filter(it => it.scrollWidth > it.clientWidth + 1 && !it.closest('#results, #references, #time'))\
            .map(it => it.closest('[id]')?.id ?? 'the page').join()";
        assert_eq!(self.eval(script), "");
        assert_eq!(self.eval("visualViewport.scale"), 1);
    }

    /// Leaves a picture of the whole page in `target/tmp`, for a person to look at.
    pub fn screenshot(&mut self, name: &str) {
        let png = BASE64_STANDARD.decode(self.capture().as_str().unwrap()).unwrap();
        let file = format!("report-{}-{name}.png", self.name());
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(file), png).unwrap();
    }
}
