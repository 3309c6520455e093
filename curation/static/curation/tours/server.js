// Requests to the server. Decisions are sent one after another, so that an undo follows its act.
export const settings = document.getElementById("tour-screen").dataset;

let line = Promise.resolve();
let waiting = 0;

export function inTurn(task) {
  waiting += 1;
  line = line.then(task).catch(reportError).finally(() => (waiting -= 1));
  return line;
}

// The reply's JSON. Any failure comes back as its `error`. With fields, it is a POST.
export async function ask(path, fields) {
  const options = fields && { method: "POST", headers: { "X-CSRFToken": settings.token }, body: new URLSearchParams(fields) };
  let reply;
  try {
    reply = await fetch(settings.root + path, options);
    return await reply.json();
  } catch {
    if (!reply) return { error: "The server cannot be reached. Nothing was saved." };
    if (reply.redirected) return { error: "You are logged out. Load the page again." };
    const causes = { 403: "You may not do that.", 404: "That tour is no longer there." };
    return { error: causes[reply.status] ?? `The server failed (${reply.status}).` };
  }
}

addEventListener("beforeunload", (event) => waiting && event.preventDefault());
