// A small map of the chosen places, on outlines that need no tile server.
import { settings } from "./server.js";

const map = L.map("map", { preferCanvas: true, zoomControl: false, attributionControl: false, keyboard: false, scrollWheelZoom: false });
const markers = L.layerGroup().addTo(map);
let timer;

// Keeps a ring that crosses the date line on one side of it.
function unwrap(ring) {
  for (let n = 1; n < ring.length; n += 1) ring[n][0] -= 360 * Math.round((ring[n][0] - ring[n - 1][0]) / 360);
}

fetch(settings.outlines).then((reply) => reply.json()).then((world) => {
  const land = topojson.feature(world, world.objects.countries);
  for (const { geometry } of land.features) geometry.coordinates.flat(geometry.type === "Polygon" ? 0 : 1).forEach(unwrap);
  const style = { color: "#8a94a3", weight: 0.6, fillColor: "#8a94a3", fillOpacity: 0.25 };
  L.geoJSON(land, { style, interactive: false }).addTo(map);
});

// Drawn a moment later, so that the next site's words never wait for the outlines.
export function showOnMap(places) {
  clearTimeout(timer);
  markers.clearLayers();
  timer = setTimeout(() => {
    const points = places.map(({ lat, lon }) => [lat, lon]);
    map.invalidateSize();
    if (points.length) map.fitBounds(points, { maxZoom: 3, padding: [20, 20], animate: false });
    else map.setView([25, 0], 0, { animate: false });
    points.forEach((point, n) => {
      const icon = L.divIcon({ className: n ? "spot" : "spot main", iconSize: n ? 8 : 12 });
      L.marker(point, { icon, interactive: false, keyboard: false }).addTo(markers);
    });
  }, 120);
}
