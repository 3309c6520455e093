// The map. The server clusters the markers, and the land is drawn from outlines unless tiles are set.
// Crawled text reaches the page only through `element`, and so only as text.

const ZOOM_BY_LEVEL = { country: 3, region: 5 };
const TOWN_ZOOM = 6;
const NAMES_FROM_ZOOM = 4;
const SHOWN_IN_POPUP = 4;

let library, outlines;

export async function showMap(container) {
  const data = container.dataset;
  await persist(container, () => (library ??= loadLibrary(data.static)), () => (library = null));
  const isLarge = container.classList.contains("large");
  const map = L.map(container, {
    minZoom: 0,
    maxZoom: data.tiles ? 16 : 10,
    zoomSnap: 0.25,
    worldCopyJump: true,
    // A map within a page must not catch the wheel or the finger that scrolls past it.
    scrollWheelZoom: isLarge,
    dragging: isLarge || !L.Browser.mobile,
  });
  map.attributionControl.setPrefix(false);
  if (data.lat) showPoint(map, data);
  else await showResults(map, data, isLarge);
  await persist(container, () => showGround(map, data), () => (outlines = null));
}

// Says so when a step fails, and goes on once the visitor has tried it again with success.
async function persist(container, step, forget) {
  for (;;) {
    container.querySelector(".map-failure")?.remove();
    try {
      return await step();
    } catch {
      forget?.();
    }
    container.querySelector(".map-failure")?.remove();
    const again = element("button", { type: "button", className: "chip" }, "Try again");
    const failure = { className: "map-failure", role: "alert" };
    container.append(element("p", failure, "The map could not be loaded.", again));
    await new Promise((done) => (again.onclick = (event) => done(event.stopPropagation())));
  }
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function loadLibrary(root) {
  const files = [
    element("link", { rel: "stylesheet", href: `${root}vendor/leaflet/leaflet.css` }),
    element("link", { rel: "stylesheet", href: `${root}directory/map.css` }),
    element("script", { src: `${root}vendor/leaflet/leaflet.js` }),
    element("script", { src: `${root}vendor/topojson/topojson-client.min.js` }),
  ];
  document.head.append(...files);
  return Promise.all(files.map((file) => new Promise((onload, onerror) => Object.assign(file, { onload, onerror }))));
}

async function ask(address, query, more) {
  const parameters = new URLSearchParams(query);
  for (const [name, value] of Object.entries(more)) parameters.set(name, value);
  const answer = await fetch(`${address}?${parameters}`);
  if (!answer.ok) throw new Error(`${address} answered ${answer.status}`);
  return answer.json();
}

async function showGround(map, data) {
  if (data.tiles) {
    const attribution = element("span", {}, data.credit).outerHTML;
    // Tile servers commonly refuse requests that do not say which site they come from.
    return L.tileLayer(data.tiles, { attribution, referrerPolicy: "origin" }).addTo(map);
  }
  const world = await (outlines ??= ask(`${data.static}vendor/natural_earth/countries-50m.json`, "", {}));
  const shapes = topojson
    .feature(world, world.objects.countries)
    .features.filter(({ properties }) => properties.name !== "Antarctica")
    .flatMap(({ geometry: x }) => (x.type === "Polygon" ? [x.coordinates] : x.coordinates));
  for (const shift of [-360, 0, 360]) {
    const land = shapes.map((rings) => rings.map((ring) => unbroken(ring, shift)));
    L.polygon(land, { className: "land", interactive: false, smoothFactor: 0.6 }).addTo(map);
  }
  map.attributionControl.addAttribution("Natural Earth, GeoNames");
}

// A coast that crosses the date line goes on past 180°, instead of jumping across the map.
function unbroken(ring, shift) {
  let last = ring[0][0];
  return ring.map(([lon, lat]) => {
    last = lon + 360 * Math.round((last - lon) / 360);
    return [lat, last + shift];
  });
}

function pin(position, size, className, ...children) {
  const icon = L.divIcon({ className, iconSize: [size, size], html: element("div", {}, ...children) });
  const isPin = className !== "town";
  return L.marker(position, { icon, interactive: isPin, keyboard: isPin, zIndexOffset: isPin ? 1000 : 0 });
}

function showPoint(map, { lat, lon, level, name }) {
  map.setView([lat, lon], ZOOM_BY_LEVEL[level] ?? TOWN_ZOOM);
  pin([lat, lon], 20, "pin single", element("span", { className: "pin-name" }, name)).addTo(map);
}

async function showResults(map, data, isLarge) {
  const container = map.getContainer();
  // The position is kept with the page's entry in the history, so Back and a reload find it.
  if (history.state?.map) map.setView(history.state.map.centre, history.state.map.zoom);
  else {
    const { extent } = await persist(container, () => ask(data.markers, data.query, { zoom: 0 }));
    if (extent) map.fitBounds(corners(extent), { padding: [36, 36], maxZoom: 7 });
    else map.setView([20, 0], 1);
  }
  map.on("moveend", () => {
    const position = { centre: { ...map.getCenter() }, zoom: map.getZoom() };
    if (container.isConnected) history.replaceState({ map: position }, "");
  });
  const layer = L.layerGroup().addTo(map);
  const listed = element("a", { className: "chip" }, "List this area");
  if (isLarge) Object.assign(L.control({ position: "topright" }), { onAdd: () => listed }).addTo(map);

  let latest;
  async function update() {
    const view = map.getBounds();
    const [west, south, east, north] = view.toBBoxString().split(",").map((x) => (+x).toFixed(4));
    listed.href = listAddress(data, [west, south, east, north]);
    const zoom = map.getZoom();
    const asked = (latest = ask(data.markers, data.query, { west, south, east, north, zoom }));
    const { markers, towns, kind } = await asked;
    if (asked !== latest) return;
    const focused = map.getPane("markerPane").contains(document.activeElement) && document.activeElement;
    layer.clearLayers();
    markers.forEach((marker) => showMarker(map, layer, data, marker, kind));
    if (focused) focusMarker(map, focused.title);
    if (!data.tiles) showTowns(map, layer, towns, markers);
  }
  map.on("moveend", () => persist(container, update));
  await persist(container, update);
}

function showTowns(map, layer, towns, markers) {
  const at = ({ lat, lon }) => map.latLngToLayerPoint([lat, lon]);
  for (const town of towns) {
    if (markers.every((marker) => at(marker).distanceTo(at(town).add([25, 0])) > 65)) {
      pin([town.lat, town.lon], 5, "town", element("span", {}, town.name)).addTo(layer);
    }
  }
}

function showMarker(map, layer, data, marker, kind) {
  const count = new Intl.NumberFormat("en", { notation: "compact" }).format(marker.count);
  const name = map.getZoom() >= NAMES_FROM_ZOOM ? element("span", { className: "pin-name" }, marker.name) : "";
  const size = 27 + 5 * Math.log10(marker.count);
  const shown = pin([marker.lat, marker.lon], size, "pin", count, name).addTo(layer);
  const where = `${marker.places > 1 ? "around" : "in"} ${marker.name}`;
  const noun = marker.count === 1 ? kind.slice(0, -1) : kind;
  const title = `${marker.count.toLocaleString("en")} ${noun} ${where}`;
  Object.assign(shown.getElement(), { title, ariaLabel: title });
  shown.on("click keypress", ({ type, originalEvent }) => {
    if (type === "keypress" && !["Enter", " "].includes(originalEvent.key)) return;
    originalEvent.preventDefault();
    const [west, south, east, north] = marker.bounds;
    if ((west < east || south < north) && map.getZoom() < map.getMaxZoom()) {
      const fitting = map.getBoundsZoom(corners(marker.bounds), false, [120, 120]);
      map.setView(corners(marker.bounds).getCenter(), Math.max(fitting, map.getZoom() + 1));
    } else persist(map.getContainer(), () => showPopup(map, data, marker, title));
  });
}

async function showPopup(map, data, marker, title) {
  const { results } = await ask(data.results, data.query, { box: marker.bounds, limit: SHOWN_IN_POPUP });
  const items = results.map(({ name, page, price, currency, price_per, operator_name }) => {
    const amount = price && `from ${currency} ${price.toLocaleString("en")}${price_per ? ` per ${price_per}` : ""}`;
    const details = element("small", {}, [operator_name, amount].filter(Boolean).join(" · "));
    return element("li", {}, element("a", { href: new URL(page).pathname }, name, details));
  });
  const all = element("a", { href: listAddress(data, marker.bounds) }, "See as a list");
  const content = element("div", {}, element("b", {}, title), element("ul", {}, ...items), all);
  const popup = L.popup({ minWidth: 220, offset: [0, -8] }).setLatLng([marker.lat, marker.lon]).setContent(content);
  // Leaflet hears Escape only while the map itself has the focus.
  function closeOnEscape({ key }) {
    if (key !== "Escape") return;
    popup.close();
    focusMarker(map, title);
  }
  addEventListener("keydown", closeOnEscape);
  popup.on("remove", () => removeEventListener("keydown", closeOnEscape)).openOn(map);
  content.querySelector("a").focus({ preventScroll: true });
}

function focusMarker(map, title) {
  const marker = [...map.getPane("markerPane").children].find((shown) => shown.title === title);
  (marker ?? map.getContainer()).focus({ preventScroll: true });
}

function corners([west, south, east, north]) {
  return L.latLngBounds([south, west], [north, east]);
}

function listAddress(data, box) {
  const parameters = new URLSearchParams(data.query);
  parameters.set("box", box);
  return `${data.list}?${parameters}`;
}
