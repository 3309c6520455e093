// The page's clock. Timers run only in `advance`, which skips the waits between them, so a
// preloader costs no time and a page that nobody is reading costs no work.

const FRAME = 50;
const MOST_TIMERS = 600; // in one advance
const LONGEST_ANIMATION = 3000;
const real = {
  setTimeout: setTimeout.bind(window),
  now: performance.now.bind(performance),
  date: Date.now,
};
const timers = new Map();
let now = 0;
let lastId = 0;
let hasAsked = false;

function addTimer(callback, delay, values, kind) {
  delay = Math.max(Number(delay) || 0, kind === "interval" ? 10 : 1);
  timers.set(++lastId, { callback, delay, values, kind, due: now + delay });
  return lastId;
}

window.setTimeout = (callback, delay, ...values) => addTimer(callback, delay, values, "timeout");
window.setInterval = (callback, delay, ...values) => addTimer(callback, delay, values, "interval");
window.requestAnimationFrame = (draw) => addTimer(() => draw(performance.now()), FRAME, [], "frame");
window.requestIdleCallback = (work) =>
  addTimer(work, 1, [{ didTimeout: true, timeRemaining: () => 10 }], "timeout");
for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame", "cancelIdleCallback"]) {
  window[name] = (id) => void timers.delete(id);
}
performance.now = () => real.now() + now;
Date.now = () => real.date() + Math.round(now);

// Time must not pass while an answer is awaited, or the page's own timeout would end the request.
for (const [owner, name] of [[window, "fetch"], [XMLHttpRequest.prototype, "send"]]) {
  const ask = owner[name];
  owner[name] = function (...values) {
    hasAsked = true;
    return ask.apply(this, values);
  };
}

// React draws in slices, each of which it queues by a message to itself.
let messages = 0;
const { port1, port2 } = new MessageChannel();
const postMessage = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (...values) {
  messages++;
  return postMessage.apply(this, values);
};

// Lets what the page has queued run first.
async function breathe(giveUp) {
  let counted;
  do {
    counted = messages;
    await new Promise((done) => ((port1.onmessage = done), postMessage.call(port2, 0)));
  } while (counted !== messages && real.now() < giveUp);
}

function nextTimer(until) {
  let next;
  for (const entry of timers) {
    if (entry[1].due <= until && (!next || entry[1].due < next[1].due)) next = entry;
  }
  return next;
}

function runTimer([id, timer]) {
  now = Math.max(now, timer.due);
  if (timer.kind === "interval") timer.due = now + timer.delay;
  else timers.delete(id);
  try {
    if (typeof timer.callback === "function") timer.callback.apply(window, timer.values);
    else (0, eval)(timer.callback);
  } catch (error) {
    reportError(error);
  }
}

// The browser's own animations would end in real time, and tell of it only with a real frame.
// Motion, which many React sites use, animates by this clock if Element itself has no `animate`.
const animate = Element.prototype.animate;
delete Element.prototype.animate;
Node.prototype.animate = function (...values) {
  const animation = animate.apply(this, values);
  animation.addEventListener("finish", (event) => event.isTrusted && event.stopImmediatePropagation());
  const length = animation.effect.getComputedTiming().endTime;
  const finish = () => {
    if (animation.playState === "idle") return;
    if (length === Infinity) return animation.pause();
    animation.finish();
    animation.dispatchEvent(new AnimationPlaybackEvent("finish"));
  };
  addTimer(finish, Math.min(length, LONGEST_ANIMATION) + FRAME, [], "frame");
  return animation;
};

// Gives the milliseconds that are left if a request interrupted it.
api.advance = async (milliseconds) => {
  if (document.readyState !== "complete") {
    await new Promise((done) => (addEventListener("load", done), real.setTimeout(done, 200)));
    if (document.readyState !== "complete") return milliseconds;
  }
  const until = now + milliseconds;
  const giveUp = real.now() + 3000;
  hasAsked = false;
  for (let count = 0; count < MOST_TIMERS && real.now() < giveUp; count++) {
    await breathe(giveUp);
    if (hasAsked) return Math.max(1, until - now);
    const next = nextTimer(until);
    if (!next) break;
    runTimer(next);
  }
  return 0;
};

// A slide show that moved on by itself would be taken for what a click has shown.
function stopTimers() {
  for (const [id, timer] of timers) if (timer.kind !== "frame") timers.delete(id);
}
