// Draws the figures that report/interactive.py describes. Maps are plain plots in Web Mercator,
// which needs neither WebGL nor a server.
const RADIANS = Math.PI / 180;
const mercator = (lat) => lat === null ? null : Math.asinh(Math.tan(Math.max(-85, Math.min(85, lat)) * RADIANS)) / RADIANS;
const latitude = (y) => Math.atan(Math.sinh(y * RADIANS)) / RADIANS;
const longitude = (x) => ((x + 540) % 360) - 180;

const LAYOUT = {
  margin: { l: 10, r: 10, t: 28, b: 10 },
  font: { family: "system-ui, sans-serif", size: 12 },
  showlegend: false,
  hovermode: "closest",
  hoverlabel: { bgcolor: "white", align: "left" },
};
const CONFIG = {
  responsive: true,
  displaylogo: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]],
};

async function drawFigures(root, onBox) {
  for (const figure of root.querySelectorAll("figure")) {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    const plot = figure.querySelector(".plot");
    if (spec.layers) {
      await drawMap(plot, spec, figure.querySelector(".streets"), onBox);
    } else {
      spec.layout.xaxis.automargin = spec.layout.yaxis.automargin = true;
      await Plotly.newPlot(plot, spec.data, { ...LAYOUT, ...spec.layout }, CONFIG);
    }
    figure.classList.add("drawn");
    await new Promise((resume) => setTimeout(resume)); // so that the page stays responsive
  }
}

async function drawMap(plot, spec, streets, onBox) {
  const fills = spec.layers.map(({ outline: [x, y], colour, notes }) => ({
    x, y: y.map(mercator), mode: "lines", fill: "toself", fillcolor: colour, hoverinfo: "skip",
    line: { color: notes.length && x.length < 5000 ? "white" : colour, width: 0.5, simplify: false },
  }));
  const spots = spec.layers.map(({ spots: [x, y], notes }) => ({
    x, y: y.map(mercator), hovertext: notes, hoverinfo: "text", mode: "markers", marker: { color: "rgba(0,0,0,0)" },
  }));
  const [west, south, east, north] = spec.box;
  const axis = { showgrid: false, zeroline: false, showline: true, mirror: true, linecolor: "#999" };
  await Plotly.newPlot(plot, [...fills, ...spots], {
    ...LAYOUT,
    margin: { l: 58, r: 10, t: 28, b: 24 },
    hoverdistance: 40,
    dragmode: onBox ? "select" : "zoom",
    selectdirection: "d",
    xaxis: { ...axis, range: [west, east] },
    yaxis: { ...axis, range: [mercator(south), mercator(north)], scaleanchor: "x" },
  }, CONFIG);

  const decorate = () => Plotly.relayout(plot, decorations(plot.layout, spec.labels, streets.checked));
  const shade = () => Plotly.restyle(plot, { opacity: spec.layers.map((layer) => layer.opacity * (streets.checked ? 0.6 : 1)) }, [...fills.keys()]);
  await shade();
  await decorate();
  plot.on("plotly_relayout", (change) => "images" in change || "selections" in change || decorate());
  streets.addEventListener("change", () => shade().then(decorate));
  plot.on("plotly_selected", (selection) => {
    if (!selection?.range) return;
    const { x, y } = selection.range;
    onBox([longitude(x[0]), latitude(y[0]), longitude(x[1]), latitude(y[1])]);
  });
}

// What follows the view: the ticks, the scale bar and any street tiles.
function decorations({ xaxis, yaxis }, labels, withStreets) {
  const [left, right] = xaxis.range, [bottom, top] = yaxis.range;
  const widthKm = (right - left) * 111.32 * Math.cos(latitude((bottom + top) / 2) * RADIANS);
  const km = roundDown(widthKm / 4);
  const lons = ticks(left, right), lats = ticks(latitude(bottom), latitude(top));
  const degrees = (value) => `${+value.toFixed(5)}°`;
  const note = { showarrow: false, bgcolor: "rgba(255,255,255,.75)" };
  const corner = { ...note, xref: "paper", yref: "paper", yanchor: "bottom" };
  return {
    "xaxis.tickvals": lons, "xaxis.ticktext": lons.map(longitude).map(degrees),
    "yaxis.tickvals": lats.map(mercator), "yaxis.ticktext": lats.map(degrees),
    shapes: [{ type: "line", xref: "paper", yref: "paper", x0: 0.03, x1: 0.03 + km / widthKm, y0: 0.03, y1: 0.03, line: { width: 3, color: "black" } }],
    annotations: [
      { ...corner, x: 0.03, y: 0.04, xanchor: "left", text: `${km} km` },
      { ...corner, x: 1, y: 0, xanchor: "right", text: "© OpenStreetMap contributors", visible: withStreets },
      ...labels.map(([x, lat, text]) => ({ ...note, x, y: mercator(lat), text })),
    ],
    images: withStreets ? tiles(left, bottom, right, top) : [],
  };
}

function roundDown(value) {
  const scale = 10 ** Math.floor(Math.log10(value));
  return +([5, 2, 1].find((step) => step * scale <= value) * scale).toPrecision(1);
}

function ticks(low, high) {
  const step = roundDown((high - low) / 2), first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

function tiles(left, bottom, right, top) {
  const zoom = Math.max(0, Math.min(18, Math.round(Math.log2((3 * 360) / Math.max(right - left, top - bottom)))));
  const count = 2 ** zoom, size = 360 / count, images = [];
  for (let x = Math.floor((left + 180) / size); x * size - 180 < right; x++) {
    for (let y = Math.max(0, Math.floor((180 - top) / size)); y < count && 180 - y * size > bottom; y++) {
      images.push({
        source: `https://tile.openstreetmap.org/${zoom}/${((x % count) + count) % count}/${y}.png`,
        xref: "x", yref: "y", x: x * size - 180, y: 180 - y * size, sizex: size, sizey: size,
        sizing: "stretch", layer: "below",
      });
    }
  }
  return images;
}

drawFigures(document);
