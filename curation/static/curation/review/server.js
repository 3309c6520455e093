// Requests to the server. They are made one after another, so that an undo follows its save.
export const settings = document.getElementById("review").dataset;

let line = Promise.resolve();

export function inTurn(task) {
  line = line.then(task).catch(reportError);
  return line;
}

function body(fields) {
  const pairs = Object.entries(fields).flatMap(([name, value]) => [value].flat().map((x) => [name, x]));
  return new URLSearchParams([["csrfmiddlewaretoken", settings.token], ...pairs]);
}

// The reply's JSON. Any failure comes back as its `error`.
export async function post(action, fields) {
  let reply;
  try {
    reply = await fetch(`${action}/`, { method: "POST", body: body(fields) });
    return { ...(await reply.json()), status: reply.status };
  } catch {
    if (!reply) return { error: "The server cannot be reached." };
    const isLoggedOut = reply.redirected || reply.status === 403;
    return { error: isLoggedOut ? "You are logged out. Load the page again." : `The server failed (${reply.status}).` };
  }
}

// Leaving frees the sites on this screen for the other curators.
addEventListener("pagehide", () => navigator.sendBeacon("next/", body({ count: 0 })));
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

export const unsaved = new Set();
