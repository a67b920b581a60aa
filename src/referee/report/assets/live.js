// @ts-check
// A page that a match wrote looks for a newer copy of itself, and takes over its data.
/* global DATA, contentsOf */
/* exported answerParent, watch */

const RUNNING_MILLIS = 3000;
/** A match that has ended may still be resumed or extended. */
const ENDED_MILLIS = 30_000;
const PATIENCE_MILLIS = 60_000;
/** The address of a copy that is loaded only to hand over its data. */
const HAND_OVER = "#hand-over";

/** What the server said of the copy that was last fetched. */
let lastVersion = "";

/**
 * Asks for the headers first, since a page can be megabytes long. A conditional request would miss
 * a second change within one second on a server that goes by the time alone.
 * @returns {Promise<Contents | null>}
 */
async function fromServer() {
  /** @param {string} method */
  const ask = (method) => fetch(location.href, { method, cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  const { ok, headers } = await ask("HEAD");
  const version = ok ? ["etag", "last-modified", "content-length"].map((name) => headers.get(name) ?? "").join("") : "";
  if (version && version === lastVersion) return null;
  const contents = contentsOf(new DOMParser().parseFromString(await (await ask("GET")).text(), "text/html"));
  lastVersion = version;
  return contents;
}

/**
 * A page may not fetch a file from the disk, but it may load it in a frame and be sent its data.
 * @returns {Promise<Contents | null>}
 */
function fromDisk() {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: `?${Date.now()}${HAND_OVER}` });
  const listening = new AbortController();
  return new Promise((resolve) => {
    addEventListener("message", ({ source, data }) => source === frame.contentWindow && resolve(data), listening);
    setTimeout(resolve, PATIENCE_MILLIS, null);
    document.body.append(frame);
  }).finally(() => {
    listening.abort();
    frame.remove();
  });
}

/** Hands over this page's data, if that is all it was loaded for. Says whether it was. */
function answerParent() {
  const isAsked = location.protocol === "file:" && location.hash === HAND_OVER && parent !== window;
  if (isAsked) parent.postMessage(contentsOf(document), "*");
  return isAsked;
}

/** @param {(contents: Contents) => void} show */
async function watch(show) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, DATA.stage === "ended" ? ENDED_MILLIS : RUNNING_MILLIS));
    if (document.hidden) continue;
    try {
      const contents = await (location.protocol === "file:" ? fromDisk() : fromServer());
      if (!contents) continue;
      const { program, written } = JSON.parse(contents.data);
      // Another version's data may not suit this script.
      if (program !== DATA.program) location.reload();
      else if (written === null || written > DATA.written) show(contents);
    } catch (error) {
      // The server may be down, or the page half uploaded. The time on the page shows its age.
      console.warn("The page was not updated:", error);
    }
  }
}
