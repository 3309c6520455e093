// An element with an id and data-refresh="SECONDS" is kept up to date from the page's own address.
async function refresh() {
  const live = document.querySelectorAll("[data-refresh]");
  if (!live.length) return;
  await new Promise((wake) => setTimeout(wake, 1000 * live[0].dataset.refresh));
  if (!document.hidden) {
    const reply = await fetch(location.href).catch(() => null);
    if (reply?.ok) {
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const old of live) {
        const next = fresh.getElementById(old.id);
        if (!next) old.removeAttribute("data-refresh");
        else if (!old.isEqualNode(next) && !old.querySelector(":focus-visible, :active")) old.replaceWith(next);
      }
    }
  }
  refresh();
}

addEventListener("DOMContentLoaded", refresh);

// A canvas with data-lines becomes a line chart, by the Chart.js that the theme brings.
function drawCharts() {
  const colours = ["#0d9488", "#d97706", "#6366f1", "#db2777", "#65a30d", "#0284c7", "#78716c"];
  const canvases = [...document.querySelectorAll("canvas[data-lines]")];
  const names = [...new Set(canvases.flatMap((x) => JSON.parse(x.dataset.lines).map((y) => y.label)))];
  const color = "#7c8494"; // legible on light and dark
  const axis = (text) => ({ type: "linear", title: { display: true, text, color }, ticks: { color }, grid: { color: "#8882" } });
  for (const canvas of canvases) {
    const datasets = JSON.parse(canvas.dataset.lines).map((line) => {
      const colour = colours[names.indexOf(line.label) % colours.length];
      return { ...line, borderColor: colour, backgroundColor: colour, borderWidth: 2, clip: 8 };
    });
    new Chart(canvas, {
      type: "line",
      data: { datasets },
      options: {
        animation: false,
        interaction: { mode: "nearest", axis: "x", intersect: false },
        maintainAspectRatio: false,
        scales: { x: axis(canvas.dataset.axis), y: { ...axis("Accuracy, %"), max: 100 } },
        plugins: { legend: { position: "bottom", labels: { color, boxWidth: 10, boxHeight: 10 } } },
      },
    });
  }
}

addEventListener("DOMContentLoaded", drawCharts);

import("./place-chooser.js");
