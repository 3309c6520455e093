"""What a site's scripts cannot do, and what happens when the browser fails."""

import os
import socket
import sys
import time
from pathlib import Path

import psutil
import pytest

from crawler.browser.chromium import Browser, BrowserError, start_problem
from crawler.browser.program import find_browser
from crawler.browser.resources import Resources
from crawler.http.event_loop import run_on_new_loop
from crawler.outcomes import Reply
from tests.crawler.browser.conftest import DATA, script, shell, texts
from tests.web import Answer, redirect
from travelsite.core.networks import Networks

FINE = shell("root.innerHTML = ABOUT").encode()
URL = "http://fjord.example/"

ESCAPES = """
const attempts = [
  () => fetch(OUT), () => fetch("/away"), () => import(OUT), () => navigator.sendBeacon(OUT, "x"),
  () => new WebSocket(OUT.replace("http", "ws")), () => new EventSource(OUT), () => open(OUT),
  () => new Worker("/worker.js"), () => new SharedWorker("/worker.js"),
  () => navigator.serviceWorker.register("/worker.js"),
  () => new WebTransport(OUT.replace("http", "https")),
  () => { new Image().src = OUT; },
  () => root.appendChild(document.createElement("iframe")).contentWindow.open(OUT),
  () => root.insertAdjacentHTML("beforeend", `<iframe src=${OUT}></iframe><embed src=${OUT}>
    <link rel=preconnect href=${OUT}><link rel=prefetch href=${OUT}><video src=${OUT}></video>
    <a id=out href=${OUT} ping=${OUT} target=_blank>out</a>`),
  () => out.click(),
  () => {
    const at = OUT.slice(7, -1), urls = [`stun:${at}`, `turn:${at}`, `turn:${at}?transport=tcp`];
    const peer = new RTCPeerConnection({iceServers: [{urls, username: "a", credential: "b"}]});
    peer.createDataChannel("x");
    peer.setLocalDescription();
  },
];
for (const attempt of attempts) try { attempt() } catch {}
fetch("/slow").then(() => { root.append(ABOUT); location = OUT; });
"""


def in_browser(program, work):
    """Run `work(tab)` on a site that has only empty files."""

    async def fetch(url, headers):
        return url, Reply(200)

    async def run():
        browser = Browser(program, "Tourscout")
        try:
            async with browser.tab(Resources(fetch)) as tab:
                await work(tab)
        finally:
            await browser.close()

    run_on_new_loop(run())


def chromium_processes():
    """Those that this test has started, the main one first."""
    children = psutil.Process().children(recursive=True)
    alive = [x for x in children if x.status() != psutil.STATUS_ZOMBIE]
    return [x for x in alive if "chrom" in x.name().lower()]


def test_nothing_reaches_a_host_that_the_guard_refuses(draw, website, settings):
    def slow(handler):
        time.sleep(1)  # real time for the attempts
        return ""

    with (
        socket.create_server(("127.8.2.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        out = "http://{}:{}/".format(*tcp.getsockname())
        worker = script(f"fetch('{out}'); new WebSocket('{out}'.replace('http', 'ws'))")
        home = shell(f"const OUT = '{out}';" + ESCAPES)
        server = website({"/": home, "/away": redirect(out), "/worker.js": worker, "/slow": slow})
        settings.CRAWL_NETWORKS = Networks.parse(server.host)
        assert "family of guides" in texts(draw(server.url))["/"]
        assert {"/away", "/worker.js"} <= set(server.paths)
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_scripts_obey_robots_txt_ask_one_at_a_time_and_submit_nothing(draw, website):
    code = """root.innerHTML = ABOUT + "<form action=/sent><button>Go</button></form>";
    document.forms[0].requestSubmit(); document.forms[0].submit();
    fetch("/posted", {method: "POST"}); fetch("/private/a");
    for (let n = 0; n < 8; n++) fetch("/data" + n);"""
    server = website({"/": shell(code), "/robots.txt": "User-agent: *\nDisallow: /private"})
    draw(server.url)
    asked = set(server.paths) - {"/", "/robots.txt", "/sitemap.xml"}
    assert asked == {f"/data{n}" for n in range(8)}
    assert all(
        a.ended <= b.started for a, b in zip(server.requests, server.requests[1:], strict=False)
    )


def test_a_script_reads_another_host_only_where_that_allows_it(draw, website):
    shared = Answer("Shared with all.", headers={"Access-Control-Allow-Origin": "*"})
    other = website({"/shared": shared, "/own": DATA})
    code = f"""root.innerHTML = ABOUT;
    for (const url of ["{other.url}shared", "{other.url}own", "/away"])
      fetch(url).then((x) => x.text()).then((text) => root.append(text));"""
    text = texts(draw(website({"/": shell(code), "/away": redirect(other.url + "own")}).url))["/"]
    assert "Shared with all." in text
    assert "Kayak" not in text


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_it_runs_in_its_sandbox_without_root_and_leaves_no_process(program):
    seen = []

    async def work(tab):
        await tab.read(URL, FINE)
        seen.extend(chromium_processes())
        assert all(process.uids().effective != 0 for process in seen)
        renderers = [x for x in seen if "--type=renderer" in " ".join(x.cmdline())]
        assert renderers
        assert all("Seccomp:\t2" in Path(f"/proc/{x.pid}/status").read_text() for x in renderers)
        assert "--no-sandbox" not in " ".join(seen[0].cmdline())

    in_browser(program, work)
    ended = psutil.wait_procs(seen, timeout=10)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in ended)


def test_the_program_gets_none_of_our_environment(monkeypatch):
    monkeypatch.setenv("TOURSCOUT_PROBE", "private")
    program = Path(f"/tmp/tourscout-probe-{os.getpid()}")  # where an unprivileged user can run it
    program.write_text('#!/bin/sh\necho "probe=[$TOURSCOUT_PROBE]" >&2\n')
    program.chmod(0o755)
    try:
        assert start_problem(str(program)) == "The browser could not be started: probe=[]"
    finally:
        program.unlink()


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("for (;;);", "did not finish"),
        ("const all = []; for (;;) all.push(new Uint8Array(1e8).fill(1))", None),
        ("root.innerHTML = '<br>'.repeat(210000)", "too large|did not finish"),
    ],
    ids=["endless", "greedy", "huge"],
)
def test_a_page_past_the_bounds_costs_only_itself(program, monkeypatch, code, reason):
    async def work(tab):
        await tab.read(URL, FINE)
        with monkeypatch.context() as patch:
            patch.setattr("crawler.browser.window.CALL_SECONDS", 3)
            try:
                await tab.read(URL, shell(code).encode())
            except BrowserError as error:
                assert reason is None or any(x in error.reason for x in reason.split("|"))
            else:
                assert reason is None  # the allocation failed, and the script stopped there
        assert all(x.memory_info().rss < 1700 << 20 for x in chromium_processes())
        assert b"family of guides" in (await tab.read(URL, FINE))[0].html

    in_browser(program, work)


@pytest.mark.parametrize("stop", [psutil.Process.kill, psutil.Process.suspend])
def test_a_browser_that_is_killed_or_hangs_is_replaced(program, monkeypatch, stop):
    async def work(tab):
        await tab.read(URL, FINE)
        stop(chromium_processes()[0])
        with monkeypatch.context() as patch:
            patch.setattr("crawler.browser.window.CALL_SECONDS", 1)
            patch.setattr("crawler.browser.chromium._ANSWER_SECONDS", 1)
            with pytest.raises(BrowserError):
                await tab.read(URL, FINE)
        assert b"family of guides" in (await tab.read(URL, FINE))[0].html

    in_browser(program, work)


def test_the_setting_names_a_program_or_turns_it_off(program):
    assert find_browser(program) == program
    assert find_browser("off") is find_browser("/no/such/program") is None
    assert start_problem(program) == ""
