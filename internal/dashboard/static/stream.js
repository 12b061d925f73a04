// A stream of server-sent events that notices when it has died, and comes back.

/** The server beats every 5 s. A cut cable raises no error, so silence is the only sign. */
const SILENT_MS = 12_000;
const RETRY_MS = 1500;

/**
 * @typedef {{now: number, html?: string}} Update `now` is the server's clock, in milliseconds.
 * @typedef {"server" | "database" | "signed-out"} Fault
 */

/**
 * @param {string} path
 * @param {(update: Update) => void} updated
 * @param {(fault: Fault) => void} lost
 */
export function follow(path, updated, lost) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;

  function stop() {
    clearTimeout(timer);
    source?.close();
    source = undefined;
  }

  /** @param {Fault} fault */
  function retry(fault) {
    stop();
    lost(fault);
    timer = setTimeout(connect, RETRY_MS);
  }

  function expectNews() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENT_MS, "server");
  }

  function connect() {
    stop();
    // A browser allows six connections to a host, which tabs in the background would use up.
    if (document.hidden) return;
    const mine = (source = new EventSource(path));
    expectNews();
    mine.onmessage = ({ data }) => {
      expectNews();
      updated(JSON.parse(data));
    };
    mine.addEventListener("stale", () => {
      expectNews();
      lost("database");
    });
    mine.onerror = async () => {
      const refused = mine.readyState === EventSource.CLOSED;
      mine.close();
      const fault = refused ? await diagnose(path) : "server";
      if (source === mine) retry(fault);
    };
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("offline", connect);
  connect();
}

/**
 * EventSource does not tell the status that it was refused with, so ask again.
 * @param {string} path
 * @returns {Promise<Fault>}
 */
async function diagnose(path) {
  try {
    const response = await fetch(path, { signal: AbortSignal.timeout(3000) });
    await response.body?.cancel();
    return response.status === 401 ? "signed-out" : "server";
  } catch {
    return "server";
  }
}
