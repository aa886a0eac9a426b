R"page(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>mrc: completed scans</title>
<style>
  body { margin: 0 16px 16px; font: 13px/1.4 system-ui, sans-serif; color: #222; background: #fff; }
  h1 { margin: 14px 0 4px; font-size: 20px; }
  p { margin: 6px 0; }
  button, input, select { font: inherit; }
  small { display: block; font-size: 12px; font-weight: normal; color: #666; }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 2px 8px; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap; }
  td b { display: block; }
  th { position: sticky; top: 0; padding: 6px 8px; background: #f1f3f5; }
  th button { padding: 0; border: 0; background: none; color: inherit; text-align: inherit;
              white-space: normal; cursor: pointer; }
  th[aria-sort=ascending] button::after { content: " ▲"; }
  th[aria-sort=descending] button::after { content: " ▼"; }
  tr > :nth-child(-n + 3) { text-align: left; }
  td:nth-child(2), td:nth-child(3), h2 { min-width: 10em; white-space: pre-wrap; overflow-wrap: anywhere; }
  .failed td:nth-child(3), .refused td:nth-child(3) { color: #b3261e; }
  canvas { display: block; width: 140px; aspect-ratio: 1; cursor: grab; touch-action: none; }
  dialog { border: 1px solid #bbb; border-radius: 6px; }
  dialog::backdrop { background: #0006; }
  dialog h2 { margin: 0; font-size: 16px; }
  dialog > * { width: 75vmin; }
  #bar { display: inline-block; height: 4px; margin-right: 8px; background: #222; vertical-align: middle; }
</style>

<h1>Completed scans</h1>
<p id="summary"></p>
<p><span style="color: #1f68be">●</span> measured &nbsp; <span style="color: #f58214">●</span> added &nbsp;
  Far points are paler. Drag a view to turn it, and click it to enlarge it.
  A trait reads before → <b>after</b>, over its 80% interval, in the scan's units.</p>
<p><input id="filter" type="search" placeholder="Find" aria-label="Find a name, status or message"> &nbsp;
  <label><input id="show-added" type="checkbox" checked> Show added points</label> &nbsp;
  <label>Sort traits by <select id="sort-by"><option>value<option>change</select></label> &nbsp;
  <button id="back">Previous</button> <span id="range"></span> <button id="forward">Next</button></p>
<table><thead><tr><th>View</thead><tbody></tbody></table>
<dialog>
  <h2></h2>
  <canvas tabindex="0" role="img" aria-label="The plant. Arrow keys turn it."></canvas>
  <p><span id="bar"></span><span id="bar-length"></span></p>
  <form method="dialog"><button>Close</button></form>
</dialog>
<noscript>This page needs JavaScript.</noscript>

<script id="report" type="application/json">@REPORT@</script>
<script>
"use strict";
// Text from the report goes into the page only as text nodes, never as markup.
const $ = selector => document.querySelector(selector);
const {rows, clouds, steps} = JSON.parse($("#report").textContent);
rows.forEach((row, i) => row.cloud = clouds[i]);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

// The views. They share one camera, so that plants can be compared.

const camera = {heading: 0.5, tilt: 0.3};
const colours = {measured: [31, 104, 190], added: [245, 130, 20]};

function decode(text) {
  const bytes = atob(text.padEnd(4 * Math.ceil(text.length / 4), "A"));
  return Float32Array.from({length: text.length / 2}, (_, i) => {
    const pair = bytes.charCodeAt(1.5 * i) << 8 | bytes.charCodeAt(1.5 * i + 1);
    return ((i % 2 ? pair & 4095 : pair >> 4) - steps) / steps;
  });
}

function load(canvas, cloud) {
  canvas.parts = {measured: decode(cloud.measured), added: decode(cloud.added)};
  canvas.reach = 1;  // The farthest point stays in view however the plant is turned.
  for (const xyz of Object.values(canvas.parts))
    for (let i = 0; i < xyz.length; i += 3)
      canvas.reach = Math.max(canvas.reach, 1.02 * Math.hypot(xyz[i], xyz[i + 1], xyz[i + 2]));
}

function draw(canvas) {
  const size = canvas.width = canvas.height = 2 * canvas.clientWidth;
  const image = new ImageData(size, size), nearest = new Float32Array(size * size).fill(Infinity);
  const [cos, sin] = [Math.cos(camera.heading), Math.sin(camera.heading)];
  const [level, down] = [Math.cos(camera.tilt), Math.sin(camera.tilt)];
  const radius = 1 + size / 500, span = Math.floor(radius);
  for (const [part, xyz] of Object.entries(canvas.parts)) {
    if (part == "added" && !$("#show-added").checked) continue;
    for (let i = 0; i < xyz.length; i += 3) {
      const right = cos * xyz[i] - sin * xyz[i + 1], away = sin * xyz[i] + cos * xyz[i + 1];
      const up = level * xyz[i + 2] + down * away, depth = level * away - down * xyz[i + 2];
      const x = Math.round(size / 2 * (1 + right / canvas.reach)), y = Math.round(size / 2 * (1 - up / canvas.reach));
      const paleness = Math.min(Math.max(0.25 + 0.4 * depth, 0), 0.65);
      const colour = [...colours[part].map(value => value + paleness * (255 - value)), 255];
      for (let dy = -span; dy <= span; ++dy) {
        for (let dx = -span; dx <= span; ++dx) {
          const pixel = (y + dy) * size + x + dx;
          if (dx * dx + dy * dy > radius * radius || !(depth < nearest[pixel])) continue;
          nearest[pixel] = depth;
          image.data.set(colour, 4 * pixel);
        }
      }
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// Only the views on the screen are drawn.
const visible = new Set();
const watcher = new IntersectionObserver(changes => {
  for (const {target, isIntersecting} of changes) {
    if (isIntersecting && target.isConnected) draw(target), visible.add(target);
    else visible.delete(target);
  }
}, {rootMargin: "200px"});

const drawAll = () => ($("dialog").open ? [$("dialog canvas")] : visible).forEach(draw);

function turn(rightwards, downwards) {
  camera.heading += rightwards / 100;
  camera.tilt = Math.min(Math.max(camera.tilt + downwards / 100, -Math.PI / 2), Math.PI / 2);
  drawAll();
}

function makeTurnable(canvas, activate = () => {}) {
  let travelled = 0;
  canvas.onpointerdown = event => (travelled = 0, canvas.setPointerCapture(event.pointerId));
  canvas.onpointermove = event => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    travelled += Math.hypot(event.movementX, event.movementY);
    turn(event.movementX, event.movementY);
  };
  canvas.onclick = () => travelled < 4 && activate();
  canvas.onkeydown = event => {
    const move = {ArrowLeft: [-15, 0], ArrowRight: [15, 0], ArrowUp: [0, -15], ArrowDown: [0, 15]}[event.key];
    if (move) turn(...move);
    else if (event.key == "Enter") activate();
    else return;
    event.preventDefault();
  };
}

function enlarge(row) {
  const canvas = $("dialog canvas");
  $("dialog h2").textContent = title(row);
  $("dialog").showModal();
  load(canvas, row.cloud);
  draw(canvas);
  const across = 2 * canvas.reach * row.cloud.radius, length = Number((across / 5).toPrecision(1));
  $("#bar").style.width = `${100 * length / across}%`;
  $("#bar-length").textContent = `${length} in the scan's units`;
}

function view(row) {
  if (!row.cloud.measured && !row.cloud.added) return "";
  const canvas = Object.assign(element("canvas"), {tabIndex: 0, role: "img", ariaLabel: title(row)});
  load(canvas, row.cloud);
  makeTurnable(canvas, () => enlarge(row));
  watcher.observe(canvas);
  return canvas;
}

// The table. A column has a name, what it is sorted by, and a cell's first line and the notes below it.

const title = row => row.plant == null ? row.scan : `${row.scan}, plant ${row.plant}`;
const figure = value => value == null ? "–"
    : value != 0 && Math.abs(Math.log10(Math.abs(value))) > 4 ? value.toExponential(2)
    : Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
const counts = (row, ...keys) => keys.filter(key => row[key] > 0).map(key => `${row[key]} ${key}`);

const traitColumn = trait => ({
  name: trait[0].toUpperCase() + trait.slice(1).replaceAll("_", " "),
  key: ({[trait + "_before"]: before, [trait + "_after"]: after}) =>
      $("#sort-by").value == "value" ? after : before && after != null ? after / before : null,
  line: ({[trait + "_before"]: before, [trait + "_after"]: after}) =>
      before == null && after == null ? [] : [figure(before), " →", element("b", figure(after))],
  notes: ({[trait + "_low"]: low, [trait + "_high"]: high}) => low == null ? [] : [`${figure(low)} to ${figure(high)}`],
});

const columns = [
  {name: "Scan", key: title, line: row => [title(row)], notes: row => row.output ? [`→ ${row.output}`] : []},
  {name: "Status", key: row => row.status, line: row => [row.status], notes: row => row.message ? [row.message] : []},
  {name: "Measured", key: row => row.measured, line: row => [row.measured ?? ""],
   notes: row => counts(row, "dropped", "strays")},
  {name: "Added", key: row => row.added, line: row => [row.added ?? ""],
   notes: row => row.seconds == null ? [] : [`${row.seconds.toFixed(2)} s`]},
  {name: "UCD", key: row => row.ucd, line: row => row.ucd == null ? [] : [figure(row.ucd)],
   notes: row => row.uhd == null ? [] : [`UHD ${figure(row.uhd)}`]},
  ...Object.keys(rows[0] ?? {}).filter(key => key.endsWith("_after")).map(key => traitColumn(key.slice(0, -6))),
];

const rowsPerPage = 50, collator = new Intl.Collator("en", {numeric: true});
let first = 0, sorted = null, direction = 1;

function compare(one, other) {
  const [a, b] = [sorted.key(one), sorted.key(other)];
  if (a == null || b == null) return (a == null) - (b == null);
  return direction * (typeof a == "string" ? collator.compare(a, b) : a - b);
}

function show(from) {
  const wanted = $("#filter").value.toLowerCase();
  const found = rows.filter(row => [title(row), row.status, row.message].join("\n").toLowerCase().includes(wanted));
  if (sorted) found.sort(compare);
  first = from;
  const shown = found.slice(first, first + rowsPerPage);
  watcher.disconnect();
  visible.clear();
  $("tbody").replaceChildren(...shown.map(row => {
    const cell = column => element("td", ...column.line(row), ...column.notes(row).map(note => element("small", note)));
    return Object.assign(element("tr", element("td", view(row)), ...columns.map(cell)), {className: row.status});
  }));
  $("#range").textContent = `${first + Math.min(shown.length, 1)} to ${first + shown.length} of ${found.length}`;
  $("#back").disabled = first == 0;
  $("#forward").disabled = first + rowsPerPage >= found.length;
}

for (const column of columns) {
  const heading = $("thead tr").appendChild(element("th", element("button", column.name)));
  heading.onclick = () => {
    direction = sorted == column ? -direction : 1;
    sorted = column;
    $("th[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    show(0);
  };
}
$("#filter").oninput = $("#sort-by").onchange = () => show(0);
$("#back").onclick = () => show(first - rowsPerPage);
$("#forward").onclick = () => show(first + rowsPerPage);
$("#show-added").onchange = $("dialog").onclose = drawAll;
makeTurnable($("dialog canvas"));

const statuses = rows.map(row => row.status);
$("#summary").textContent =
    [...new Set(statuses)].sort().map(status => `${statuses.filter(s => s == status).length} ${status}`).join(", ");
show(0);
</script>
</html>
)page"
