"""Plain-script equivalents of what React, Vue and hand-written sites do."""

import pytest

from crawler.outcomes import unpack
from curation.demo.content import sample_sites
from curation.demo.web import SampleWeb
from tests.crawler.browser.conftest import ABOUT, DATA, NAMES, TOURS, names_in, script, shell, texts
from tests.web import Answer, page

ROUTER = """
function show() {
  const id = (%(path)s.match(/tours.(\\d)/) || [])[1];
  if (id) return root.innerHTML = `<h1>${TOURS[id - 1].name}</h1><p>${TOURS[id - 1].text}`;
  root.innerHTML = `<h1>Fjord</h1><p>${ABOUT}</p>`;
  for (const tour of TOURS) {
    const card = root.appendChild(document.createElement("div"));
    card.innerHTML = `<h3>${tour.name}</h3>`;
    card.addEventListener("click", () => { %(go)s; });
  }
}
onpopstate = show; show();
"""
HISTORY = {
    "path": "location.pathname",
    "go": "history.pushState(0, '', '/tours/' + tour.id); show()",
}
HASH = {"path": "location.hash", "go": "location.hash = '/tours/' + tour.id"}
CARDS = (
    "const cards = (tours) => tours.map((x) => `<div><h3>${x.name}</h3>${x.text}</div>`).join('');"
)
SHOW_ALL = CARDS + "root.innerHTML = cards(TOURS);"


@pytest.mark.parametrize(
    ("router", "served_at", "route"),
    [(HISTORY, "*", "/tours/"), (HISTORY, "/", "/tours/"), (HASH, "/", "/#/tours/")],
    ids=["history", "history without fallback", "hash"],
)
def test_cards_with_click_handlers_lead_to_routes(draw, website, router, served_at, route):
    server = website({served_at: shell(ROUTER % router), "/robots.txt": ""})
    site = draw(server.url)
    pages = texts(site)
    for tour in TOURS:
        assert pages[f"{route}{tour['id']}"].startswith(f"{tour['name']}\nAll about")
    link = f'<h3><a href="{server.url}{route[1:]}1">Kayak Trip</a></h3>'
    assert link in unpack(site.pages.first().html).decode()


def test_a_list_filled_from_json_leads_to_one_file_for_all_tours(draw, website):
    code = """fetch("/tours.json").then((x) => x.json()).then((tours) => {
      const tour = tours[new URLSearchParams(location.search).get("id") - 1];
      document.getElementById("list").innerHTML = tour ? `<h2>${tour.name}</h2>${tour.text}` :
        tours.map((x) => `<p onclick="location = 'tour.html?id=' + ${x.id}">${x.name}`).join("");
    })"""
    gap = '<div id=list></div><img src=/a.png><link rel=stylesheet href=/a.css><script src="/a.js">'
    listing = page("Tours", ABOUT) + gap + "</script>"
    routes = {"/": page("Home", ABOUT, ["/tours"]), "/tours": listing}
    routes |= {f"/tour.html?id={tour['id']}": listing for tour in TOURS}
    server = website(routes | {"/a.js": script(code), "/tours.json": DATA})
    site = draw(server.url)
    assert names_in(texts(site)["/tours"]) == NAMES
    assert names_in(texts(site)["/tour.html?id=3"]) == {"Puffin Trip"}
    assert not site.pages.first().rendered
    assert server.paths.count("/tours.json") <= 2  # once a visit
    assert not {"/a.png", "/a.css"} & set(server.paths)


WAYS_TO_HOLD_BACK = {
    "timer": f"setTimeout(() => {{ {SHOW_ALL} }}, 12000)",
    "progress bar": f"let n = 0; setInterval(() => {{ if (++n == 100) {{ {SHOW_ALL} }} }}, 40)",
    "picture": f"const a = new Image(); a.onload = () => {{ {SHOW_ALL} }}; a.src = '/a.jpg'",
    "animation": f"root.animate({{opacity: [1, 0]}}, 90000).onfinish = () => {{ {SHOW_ALL} }}",
    "in view": f"new IntersectionObserver(() => {{ {SHOW_ALL} }}).observe(root)",
    "shadow tree": CARDS + "root.attachShadow({mode: 'open'}).innerHTML = cards(TOURS)",
    "globe": "document.createElement('canvas').getContext('webgl2').getParameter(1);" + SHOW_ALL,
    "own timeout": f"""const stop = new AbortController();
        setTimeout(() => {{ setTimeout(() => stop.abort(), 500);
          fetch("/tours.json", stop).then(() => {{ {SHOW_ALL} }}) }}, 100)""",
    "scrolling": CARDS
    + "let n = 0; (onscroll = () => root.innerHTML = cards(TOURS.slice(0, ++n)))()",
    "load more": CARDS
    + """root.innerHTML = "<div id=list></div><button id=more>Mehr</button>"; let n = 0;
    (more.onclick = () => list.innerHTML = cards(TOURS.slice(0, n += 2)))()""",
    "next": CARDS
    + """root.innerHTML = "<div id=list></div><button id=more>Next</button>"; let n = 0;
    (more.onclick = () => list.innerHTML = cards(TOURS.slice(n, n += 2)))()""",
    "tabs": CARDS
    + """const tab = (n) => list.innerHTML = cards(TOURS.slice(n, n + 2));
    root.innerHTML = `${ABOUT}<p><b onclick=tab(0)>Summer</b><b onclick=tab(2)>Autumn</b>
      <b onclick=tab(4)>Winter</b><div id=list></div>`; tab(0)""",
}


def test_a_page_holds_all_that_a_visitor_could_bring_to_light(draw, crawl, website):
    urls = [website({"/": shell(x), "/tours.json": DATA}).url for x in WAYS_TO_HOLD_BACK.values()]
    found = [names_in(texts(site).get("/", "")) for site in crawl(*urls)]
    assert dict(zip(WAYS_TO_HOLD_BACK, found, strict=True)) == dict.fromkeys(
        WAYS_TO_HOLD_BACK, NAMES
    )


def test_screens_and_dialogs_without_an_address_become_pages(draw, website):
    app = """
    const home = () => main.innerHTML = `<h1>Fjord</h1>${ABOUT}`;
    const list = () => main.innerHTML = "<h1>Trips</h1>" + TOURS.map((x, n) =>
      `<div><h3>${x.name}</h3><button onclick=detail(${n})>Details</button></div>`).join("");
    const detail = (n) => (n % 2 ? box : main).innerHTML =
      `<h2>${TOURS[n].name}</h2>${TOURS[n].text}`;
    root.innerHTML = `<nav><a onclick=home()>Home</a><a onclick=list()>Trips</a>
      <a onclick="main.innerHTML = 'Alles auf Deutsch. '.repeat(20)">DE</a></nav>
      <main id=main></main><div id=box></div>`;
    home()"""
    pages = texts(draw(website({"/": shell(app)}).url))
    assert names_in(pages["/#:~:text=Trips"]) == NAMES
    for tour in TOURS:
        text = pages[f"/#:~:text={tour['name'].replace(' ', '%20')}"]
        assert text == f"{tour['name']}\n{tour['text'].strip()}"
    assert len(pages) == 2 + len(TOURS)


def test_a_page_is_drawn_though_its_libraries_cannot_be_had(draw, website, names):
    files = ("jquery-3.7.1.min.js", "reveal.js", "slider.js")
    head = "".join(
        f'<script src="//cdn.example/{x}" integrity="sha256-AAAA"></script>' for x in files
    )
    code = f"""Reveal.init(); new Slides("#a").on("end"); $("p").carousel();
    $.getJSON("/tours.json", () => {{ {SHOW_ALL} }})"""
    server = website({"/": shell(code, head), "/tours.json": DATA})
    assert names_in(texts(draw(server.url))["/"]) == NAMES


def test_a_page_keeps_its_tours_while_their_data_fails(draw, website):
    code = f"""root.innerHTML = ABOUT;
    fetch('/tours.json').then((x) => x.json()).then(() => {{ {SHOW_ALL} }})"""
    server = website({"/": shell(code), "/tours.json": DATA})
    draw(server.url)
    server.routes["/tours.json"] = Answer("", 500)
    home = draw(server.url, again=True).pages.get()
    assert names_in(home.text) == NAMES
    assert "/tours.json" in home.problem


def test_a_script_that_leaves_for_another_page_is_followed(draw, website):
    home = shell("location.replace('/' + navigator.language.slice(0, 0) + 'start')")
    site = draw(website({"/": home, "/start": page("Start", ABOUT)}).url)
    assert "/start" in texts(site)


def test_a_submenu_under_the_pointer_and_a_gate_are_passed(draw, crawl, website):
    menu = """root.innerHTML = `<nav><div id=item><a href=/>Trips</a></div></nav>${ABOUT}`;
    item.onmouseenter = () => item.innerHTML += "<a href=/kayak>Kayak</a>";
    function chat() { location.href = "https://chat.example/"; }"""
    gate = f"root.innerHTML = '<button id=go>English</button>'; go.onclick = () => {{ {SHOW_ALL} }}"
    hovering = website({"/": shell(menu), "/kayak": page("Kayak", ABOUT)})
    first, second = crawl(hovering.url, website({"/": shell(gate)}).url)
    assert "/kayak" in texts(first)
    assert names_in("".join(texts(second).values())) == NAMES


def test_a_framework_that_cannot_be_had_is_named(draw, website, names):
    home = shell("Vue.createApp({}).mount('#root')", "<script src=//cdn.example/vue.js></script>")
    assert "cdn.example/vue.js" in draw(website({"/": home}).url).reason


def test_the_demo_has_a_site_that_scripts_draw(draw):
    with SampleWeb() as web:
        sites = dict(zip(web.truth, sample_sites(), strict=True))
        url = next(url for url, site in sites.items() if site.layout == "scripts")
        pages = texts(draw(url))
    for number, tour in enumerate(sites[url].tours, 1):
        assert tour.name in pages["/tours"]
        assert tour.text in pages[f"/tours?id={number}"]
