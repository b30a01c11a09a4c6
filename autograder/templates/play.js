"use strict";
// Draws what play/page.py recorded. Every text goes in as text, never as markup.
const $ = (id) => document.getElementById(id);
const plays = JSON.parse($("plays").textContent);
// In a cell of 100 by 100, for up, right, down and left: the triangle, and its number's place.
const WEDGES = ["0,0 100,0 50,50", "100,0 100,100 50,50", "100,100 0,100 50,50", "0,100 0,0 50,50"];
const PLACES = [[50, 16], [80, 50], [50, 85], [20, 50]];
const SQUARE = "0,0 100,0 100,100 0,100";
let run, scale, timer, now = 0;

function add(parent, tag, attributes = {}, text = "") {
  const inSvg = tag === "svg" || parent instanceof SVGElement;
  const node = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return parent.appendChild(node);
}

function short(value, decimals) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  const size = Math.abs(value);
  if (size >= 1000 || (size && size < 0.001 && decimals > 2)) return value.toExponential(0);
  return String(+value.toFixed(size >= 10 ? decimals - 1 : decimals));
}

// Orange for losses and green for gains, the deeper the larger.
function colour(value) {
  const depth = Math.min(Math.abs(value) / scale, 1) || 0;
  return `hsl(${value < 0 ? "28 90%" : "150 50%"} ${100 - 36 * depth}%)`;
}

// Where the largest values are; nowhere if all are equal.
function best(row) {
  const top = Math.max(...row);
  const found = row.flatMap((value, index) => (value >= top - 1e-9 ? [index] : []));
  return found.length < row.length ? found : [];
}

function drawGrid(table, values, marks, frame, policy) {
  const { width, height, start, goal, cliff } = run.grid;
  const svg = add($("boards"), "svg", {
    viewBox: `-3 -3 ${100 * width + 6} ${100 * height + 6}`, role: "img", "aria-label": `The table ${table.name} on the grid`,
  });
  const [below, above] = [add(svg, "g"), add(svg, "g")];
  const count = table.shape[1] || 1;
  for (let state = 0; state < width * height; state++) {
    const place = { transform: `translate(${100 * (state % width)} ${100 * Math.floor(state / width)})` };
    const [cell, top] = [add(below, "g", place), add(above, "g", place)];
    const row = values.slice(state * count, (state + 1) * count);
    const isWrong = row.some((_, action) => marks.get(state * count + action) === "wrong");
    if (cliff.includes(state) && !isWrong) {
      add(cell, "polygon", { points: SQUARE, class: "cliff" });
      add(cell, "text", { x: 50, y: 50 }, "cliff");
      continue;
    }
    row.forEach((value, action) => {
      const points = count > 1 ? WEDGES[action] : SQUARE;
      const [x, y] = count > 1 ? PLACES[action] : [50, 78];
      add(cell, "polygon", { points, fill: colour(value), stroke: "#0002" });
      const mark = marks.get(state * count + action);
      if (mark) top.prepend(add(top, "polygon", { points, class: mark }));
      add(top, "text", { x, y, class: count > 1 ? "entry" : "entry value" }, short(value, count > 1 ? 1 : 2));
    });
    add(cell, "polygon", { points: SQUARE, class: "cell" });
    add(top, "text", { x: 12, y: 11, class: "label" }, state);
    if (state === start || state === goal) add(cell, "text", { x: 88, y: 13, class: "mark" }, state === goal ? "G" : "S");
    if (frame.step && frame.step[2] === state) add(top, "circle", { cx: 50, cy: 50, r: 13, class: "agent" });
    const arrows = state === goal ? [] : count > 1 ? best(row) : policy ? [policy[state]] : [];
    for (const action of arrows) {
      const points = arrows.length > 1 ? "0,-12 5,-5 -5,-5" : "0,-12 9,0 3,0 3,11 -3,11 -3,0 -9,0";
      add(top, "polygon", { points, class: "arrow", transform: `translate(50 50) rotate(${90 * action})` });
    }
  }
}

function drawTable(table, values, marks) {
  const element = add($("boards"), "table");
  const count = table.shape[1] || 1;
  if (table.shape.length > 1) {
    const head = add(element, "tr");
    add(head, "th");
    for (let action = 0; action < count; action++) add(head, "th", {}, `action ${action}`);
  }
  for (let index = 0; index < table.shape[0]; index++) {
    const [line, row] = [add(element, "tr"), values.slice(index * count, (index + 1) * count)];
    add(line, "th", {}, run.byState ? `state ${index}` : `${table.name}[${index}]`);
    row.forEach((value, action) => {
      const classes = `entry ${marks.get(index * count + action) || ""} ${best(row).includes(action) ? "best" : ""}`;
      add(line, "td", { class: classes.trim() }, short(value, 3)).style.background = colour(value);
    });
  }
}

function show(number) {
  const last = run.frames.length - 1;
  now = Math.max(0, Math.min(number, last));
  const frame = run.frames[now];
  const values = run.tables.map((table) => table.values.map(Number));
  for (const earlier of run.frames.slice(0, now + 1)) {
    for (const [part, index, value] of earlier.changes) values[part][index] = Number(value);
  }
  // A table of actions is drawn as the arrows on the table of values.
  const chosen = run.grid ? run.tables.findIndex((table) => table.name === "actions") : -1;
  $("boards").replaceChildren();
  run.tables.forEach((table, part) => {
    if (part === chosen) return;
    const marks = new Map();
    for (const [kind, entries] of [["changed", frame.changes], ["wrong", frame.wrong || []]]) {
      for (const [which, index] of entries) if (which === part) marks.set(index, kind);
    }
    add($("boards"), "h2", {}, table.name);
    (run.grid ? drawGrid : drawTable)(table, values[part], marks, frame, (now && values[chosen]) || run.policy);
  });
  $("update").replaceChildren();
  add($("update"), "h2", {}, frame.title);
  if (frame.happened) add($("update"), "p", {}, frame.happened);
  for (const [title, text, kind] of frame.blocks) {
    const block = add($("update"), "div", { class: kind });
    if (title) add(block, "h3", {}, title);
    add(block, "pre", {}, text);
  }
  $("slider").value = now;
  $("slider").setAttribute("aria-valuetext", frame.title);
  $("back").disabled = now === 0;
  $("step").disabled = now === last;
  if (now === last) pause();
}

function pause() {
  timer = clearInterval(timer);
  $("play").textContent = "Play";
}

function play() {
  if (now === run.frames.length - 1) show(0);
  timer = setInterval(() => show(now + 1), $("speed").value);
  $("play").textContent = "Pause";
}

function go(number) {
  pause();
  show(number);
}

function openRun(runs, index) {
  run = runs[index];
  [...$("runs").children].forEach((button, other) => button.setAttribute("aria-pressed", other === index));
  const numbers = [...run.tables.flatMap((one) => one.values), ...run.frames.flatMap((one) => one.changes.map((change) => change[2]))];
  scale = numbers.filter(Number.isFinite).reduce((most, one) => Math.max(most, Math.abs(one)), 1e-9);
  $("about").textContent = run.about;
  $("settings").textContent = run.settings;
  $("slider").max = run.frames.length - 1;
  go(run.wrong ? Infinity : 0);
}

function openExercise() {
  const { runs, failed, verdict, hint } = plays[$("exercise").selectedIndex];
  pause();
  $("verdict").textContent = verdict;
  $("verdict").className = failed ? "bad" : "";
  $("hint").textContent = hint;
  $("runs").replaceChildren();
  if (runs.length > 1) {
    runs.forEach((one, index) => (add($("runs"), "button", {}, one.title).onclick = () => openRun(runs, index)));
  }
  $("player").hidden = !runs.length;
  if (runs.length) openRun(runs, 0);
}

for (const one of plays) add($("exercise"), "option", {}, one.name + (one.failed ? " (fails)" : ""));
$("exercise").selectedIndex = Math.max(plays.findIndex((one) => one.failed && one.runs.length), plays.findIndex((one) => one.runs.length), 0);
$("exercise").onchange = openExercise;
$("play").onclick = () => (timer ? pause() : play());
$("back").onclick = () => go(now - 1);
$("step").onclick = () => go(now + 1);
$("slider").oninput = () => go(Number($("slider").value));
$("speed").onchange = () => {
  if (!timer) return;
  pause();
  play();
};
openExercise();
