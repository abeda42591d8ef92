// The front end of a live figure. _live.py sends the plan, the background and the frames.

const WAITING_MS = 300; // with no answer for this long, say so
const SETTLED_MS = 400; // with no frame for this long, a move has ended
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SVG_STYLE = `svg { position: absolute; width: 100%; height: 100%; fill: var(--c000000, #000);
  stroke-linejoin: round; white-space: pre } image { image-rendering: pixelated }`;

function make(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const fill = (template, ...values) => template.replace(/\{\}/g, () => values.shift());
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const write = (node, text) => node.textContent === text || (node.textContent = text);

// Each kind of control gives its element, and a function that shows a value from the kernel.
const CONTROLS = {
  slider({ label, min, max, step, stops, whole }, send, refuse, words) {
    const scale = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min, max, step };
    const range = make("input", { type: "range", "aria-label": label, ...scale });
    const box = make("input", { type: "number", "aria-label": label, min, max, step: "any" });
    let current;
    const show = (value) => {
      const distances = stops.map((stop) => Math.abs(Math.log(stop / value)));
      range.value = stops.length ? distances.indexOf(Math.min(...distances)) : value;
      range.ariaValueText = current = Number(value.toPrecision(12));
      if (!box.matches(".typing")) box.value = current;
    };
    const choose = (value) => {
      box.classList.remove("typing");
      if (value !== current) send(value);
      show(value);
    };
    const slide = () => choose(stops[range.value] ?? range.valueAsNumber);
    range.oninput = slide;
    box.oninput = () => box.classList.add("typing");
    box.onblur = () => {
      const value = box.valueAsNumber;
      const usable = value >= min && value <= max && (!whole || Number.isInteger(value));
      choose(usable ? value : current);
      if (!usable) refuse(fill(whole ? words.whole : words.number, label, min, max));
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter") box.onblur();
      if (ARROWS[event.key]?.[1]) {
        event.preventDefault();
        range.stepUp(ARROWS[event.key][1]);
        slide();
      }
    };
    return [make("div", { class: "slider" }, make("span", {}, label), range, box), show];
  },
  menu({ label, options }, send) {
    const select = make("select", { "aria-label": label }, ...options.map((o) => new Option(o)));
    select.onchange = () => send(select.selectedIndex);
    return [make("label", {}, label, select), (index) => (select.selectedIndex = index)];
  },
  checkbox({ label }, send) {
    const box = make("input", { type: "checkbox" });
    box.onchange = () => send(box.checked);
    return [make("label", {}, box, label), (value) => (box.checked = value)];
  },
  button({ label }, send) {
    const button = make("button", { type: "button" }, label);
    button.onclick = () => send();
    return [button];
  },
  text({ label }, send) {
    const box = make("input", { type: "text", spellcheck: false });
    const enter = () => box.classList.remove("typing") ?? send(box.value);
    box.oninput = () => box.classList.add("typing");
    box.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && enter());
    box.onblur = () => box.matches(".typing") && enter();
    return [make("label", {}, label, box), (text) => box.matches(".typing") || (box.value = text)];
  },
  file({ label, accept, limit }, send, refuse, words) {
    const input = make("input", { type: "file", accept, hidden: "" });
    const button = make("button", { type: "button" }, label);
    button.onclick = () => input.click();
    input.onchange = async () => {
      const [file] = input.files;
      const { name, type, size, lastModified: last_modified } = file;
      if (size > limit) refuse(`${name}: ${fill(words.large, limit / 1e6)}`);
      else send({ name, type, size, last_modified }, await file.arrayBuffer());
      input.value = ""; // so that the same file can be chosen again
    };
    return [make("div", {}, button, input)];
  },
};

// A part of the picture that takes a press and a drag, from a mouse, a finger or the keys.
function area({ label, box: [left, bottom, width, height], cells }, send, words) {
  const cursor = make("i");
  const name = { role: "application", "aria-label": `${label}. ${words.keys}`, title: label };
  const node = make("div", { class: "area", tabindex: 0, ...name }, cursor);
  for (const [side, share] of Object.entries({ left, bottom, width, height }))
    node.style[side] = `${100 * share}%`;
  let [x, y] = cells.map((count) => (Math.floor(count / 2) + 0.5) / count);
  let held = false;
  const place = () => Object.assign(cursor.style, { left: `${100 * x}%`, bottom: `${100 * y}%` });
  const point = (event, press) => {
    const box = node.getBoundingClientRect();
    x = clamp((event.clientX - box.left) / box.width, 0.001, 0.999);
    y = clamp((box.bottom - event.clientY) / box.height, 0.001, 0.999);
    send({ x, y, press });
  };
  node.onpointerdown = (event) => {
    if (event.button) return;
    node.setPointerCapture(event.pointerId);
    point(event, true);
  };
  node.onpointermove = (event) => node.hasPointerCapture(event.pointerId) && point(event, false);
  node.onlostpointercapture = node.onfocus = place;
  node.onkeyup = node.onblur = (event) => void (held &&= event.shiftKey);
  node.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    const click = event.key === " " || (event.key === "Enter" && !event.shiftKey);
    if ((!arrow && !click) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (click || (event.shiftKey && !held)) send({ x, y, press: true });
    if (click) return;
    [x, y] = [x, y].map((v, i) => clamp(v + arrow[i] / cells[i], 0.5 / cells[i], 1 - 0.5 / cells[i]));
    if ((held = event.shiftKey)) send({ x, y, press: false });
    place();
  };
  return node;
}

function render({ model, el }) {
  const { about, height, rows, areas, words } = model.get("_plan");
  const [background, moving] = [make("div"), make("div")];
  const layers = make("div", { class: "layers", "aria-hidden": true });
  layers.attachShadow({ mode: "open" }).append(make("style", {}, SVG_STYLE), background, moving);
  const problem = make("div", { class: "problem", role: "alert" });
  const result = make("div", { class: "result", role: "status" }, model.get("_frame").result);
  const printed = make("pre", { tabindex: 0, role: "group", "aria-label": words.printed });
  const [state, stop] = [make("span", { role: "status" }), make("button", { type: "button" }, words.stop)];
  stop.onclick = () => tellKernel({ stop: true });

  // Once the kernel has gone, the controls make way for the still picture.
  const end = () => root.classList.add("ended");
  model.on("comm_live_update", end);
  const tellKernel = (message, files) => {
    try {
      model.send(message, undefined, files);
    } catch {
      end();
    }
  };

  // One message is on its way at a time, so a fast drag leaves no backlog.
  let [queue, files, sent, id, waiting, settling] = [[], [], null, 0];
  const flush = () => {
    if (sent || !queue.length) return;
    id = Math.max(Date.now(), id + 1, model.get("_frame").answered + 1);
    tellKernel({ id, events: queue }, files);
    [sent, queue, files] = [queue, [], []];
    waiting = setTimeout(() => setState("waiting"), WAITING_MS);
  };
  const send = (event, file) => {
    if (typeof event.value === "number" && queue.at(-1)?.name === event.name) queue.pop();
    queue.push(event);
    if (file) files.push(file);
    flush();
  };
  const setState = (name) => {
    if (root.dataset.state !== name) write(state, words[(root.dataset.state = name)] ?? "");
  };

  const shows = {};
  const controls = rows.map((row) => {
    const nodes = row.map(({ name, kind, ...plan }) => {
      const tell = (value, file) => send({ name, value }, file);
      const [node, show] = CONTROLS[kind](plan, tell, (text) => write(problem, text), words);
      shows[name] = show;
      return node;
    });
    return make("div", { class: "row" }, ...nodes);
  });
  const picture = make(
    "div",
    { class: "picture", style: `aspect-ratio: 8 / ${height}` },
    layers,
    ...areas.map((plan, index) => area(plan, (at) => send({ area: index, ...at }), words)),
  );
  const keys = make("span", { class: "keys", "aria-hidden": true }, words.keys);
  const footer = make("div", { class: "footer" }, keys, state, stop);
  const inside = make("div", {}, ...controls, picture, footer, problem, printed, result);
  const root = make("div", { class: "live-figure", role: "group", "aria-label": about }, inside);
  root.style.setProperty("--inches", height + 0.36 * rows.length + 0.4);
  // JupyterLab would take a letter or an arrow for a command. Its other shortcuts still work.
  root.onkeydown = (event) => {
    const runs = event.key === "Enter" && event.shiftKey;
    const theirs = runs || event.ctrlKey || event.metaKey || /^(Escape|Page)/.test(event.key);
    if (!theirs) event.stopPropagation();
  };

  const paintBackground = () => (background.innerHTML = model.get("_background"));
  const paint = () => {
    const frame = model.get("_frame");
    if (frame.answered >= id) [sent, waiting] = [null, clearTimeout(waiting)];
    moving.innerHTML = frame.svg;
    for (const [name, value] of Object.entries(frame.values))
      if (![...(sent ?? []), ...queue].some((event) => event.name === name)) shows[name]?.(value);
    write(problem, frame.problem);
    write(printed, frame.printed);
    if (!sent) setState(frame.busy ? "working" : "ready");
    flush();
    clearTimeout(settling);
    const announce = () => {
      if (root.querySelector(":active")) settling = setTimeout(announce, SETTLED_MS);
      else if (!sent && !frame.busy) write(result, frame.result);
    };
    settling = setTimeout(announce, SETTLED_MS);
  };
  model.on("change:_background", paintBackground);
  model.on("change:_frame", () => model.get("_frame").values && paint());
  paintBackground();
  paint();
  el.append(root);
}

export default { render };
