// The front end of a live figure. live.py sends the plan, and answers with frames.

const WAITING_MS = 300; // with no answer for this long, say so
const SETTLED_MS = 400; // with no frame for this long, a move has ended
const PART_BYTES = 500_000; // of a file, in one message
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

// 0,5 is a half, as is ０．５. Text that is no number gives NaN, and so does 1,000, which could be two.
function number(text) {
  const plain = text.normalize("NFKC").trim().replace(/[−–]/g, "-");
  if (!/^[-+.,。\de]+$/i.test(plain) || /[1-9]\d*,\d{3}$/.test(plain)) return NaN;
  return Number(plain.replace(/[,。]/, "."));
}

// Enter applies what is in a box, and so does leaving it. With Shift or Ctrl, Enter would run the
// cell again and reset every control, so while a value is being typed it only applies that.
function typed(attributes, apply) {
  const box = make("input", { type: "text", spellcheck: false, ...attributes });
  const enter = () => box.classList.remove("typing") ?? apply(box.value);
  box.oninput = () => box.classList.add("typing");
  box.onblur = () => box.matches(".typing") && enter();
  box.addEventListener("keydown", (event) => {
    const runs = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
    if (event.key !== "Enter" || event.isComposing || (runs && !box.matches(".typing"))) return;
    event.preventDefault();
    event.stopPropagation();
    enter();
  });
  return [box, (value) => box.matches(".typing") || (box.value = value)];
}

// Each kind of control gives its element, and a function that shows a value from the kernel.
const CONTROLS = {
  slider({ label, min, max, step, stops, whole }, send, refuse, words) {
    const scale = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min, max, step };
    const range = make("input", { type: "range", "aria-label": label, ...scale });
    const names = { role: "spinbutton", "aria-label": label, "aria-valuemin": min, "aria-valuemax": max };
    const [box, showInBox] = typed(names, (text) => {
      const value = number(text);
      if (value >= min && value <= max && (!whole || Number.isInteger(value))) return choose(value);
      show(current);
      refuse(fill(whole ? words.whole : words.number, label, min, max));
    });
    let current;
    const show = (value) => {
      const distances = stops.map((stop) => Math.abs(Math.log(stop / value)));
      range.value = stops.length ? distances.indexOf(Math.min(...distances)) : value;
      range.ariaValueText = box.ariaValueNow = current = Number(value.toPrecision(12));
      showInBox(current);
    };
    const choose = (value) => (send(value), show(value));
    range.oninput = () => choose(stops[range.value] ?? range.valueAsNumber);
    box.onkeydown = (event) => {
      if (!ARROWS[event.key]?.[1]) return;
      event.preventDefault();
      box.classList.remove("typing");
      range.stepUp(ARROWS[event.key][1]);
      range.oninput();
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
    const [box, show] = typed({}, send);
    return [make("label", {}, label, box), show];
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
function area({ label, box: [left, bottom, width, height], cells }, send, start, words) {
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
    node.focus({ preventScroll: true, focusVisible: false }); // now, since that moves the pointer
    point(event, true);
  };
  node.onpointermove = (event) => node.hasPointerCapture(event.pointerId) && point(event, false);
  node.onlostpointercapture = place;
  node.onfocus = () => {
    [x, y] = start()?.map((share) => clamp(share, 0.001, 0.999)) ?? [x, y];
    place();
  };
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
  let { frame } = model.get("_first_news");
  const [background, moving] = [make("div"), make("div")];
  const layers = make("div", { class: "layers", "aria-hidden": true });
  layers.attachShadow({ mode: "open" }).append(make("style", {}, SVG_STYLE), background, moving);
  const problem = make("div", { class: "problem", role: "alert" });
  const result = make("div", { class: "result", role: "status" }, frame.result);
  const printed = make("pre", { tabindex: 0, role: "group", "aria-label": words.printed });
  const [state, stop] = [make("span", { role: "status" }), make("button", { type: "button" }, words.stop)];
  stop.onclick = () => {
    tellKernel({ stop: true });
    asking = false; // in case the last answer, with its frame, was lost with the connection
    ask({ all: true });
  };
  const setState = (name) => {
    if (root.dataset.state !== name) write(state, words[(root.dataset.state = name)] ?? "");
  };

  // Once the kernel has gone, the controls make way for the still picture.
  const end = () => {
    root.classList.add("ended");
    setState("ended");
  };
  const tellKernel = (message, buffers) => {
    try {
      model.send(message, undefined, buffers);
    } catch {
      end();
    }
  };

  // One question is on its way at a time, so a fast drag leaves no backlog. `sent` has the events
  // that no frame has shown yet.
  const view = Math.random();
  let [queue, sent, id, heard, refusal] = [[], [], 0, 0, ""];
  let asking, busy, overdue, settling;
  const ask = (question = {}) => {
    if (asking || root.matches(".ended")) return;
    if (queue.length && !sent.length) {
      id = Math.max(Date.now(), id + 1, frame.answered + 1);
      [question, sent, queue] = [{ ...question, id, events: queue }, queue, []];
    }
    asking = true;
    tellKernel({ view, ...question });
  };
  const send = (event, file) => {
    if (typeof event.value === "number" && queue.at(-1)?.name === event.name) queue.pop();
    if (file) event.value.file = Math.random();
    for (let at = 0; at < (file?.byteLength ?? 0); at += PART_BYTES)
      tellKernel({ file: event.value.file }, [file.slice(at, at + PART_BYTES)]);
    queue.push(event);
    if (refusal) refuse("");
    ask();
    expectFrame();
  };
  const refuse = (text) => write(problem, (refusal = text) || frame.problem);
  const expectFrame = () => {
    overdue ??= setTimeout(() => {
      overdue = null;
      if (!root.matches(".ended")) setState(Date.now() - heard < WAITING_MS ? "slow" : "waiting");
    }, WAITING_MS);
  };

  const shows = {};
  const controls = rows.map((row) => {
    const nodes = row.map(({ name, kind, ...plan }) => {
      const [node, show] = CONTROLS[kind](plan, (value, file) => send({ name, value }, file), refuse, words);
      shows[name] = show;
      return node;
    });
    return make("div", { class: "row" }, ...nodes);
  });
  const picture = make(
    "div",
    { class: "picture", style: `aspect-ratio: 8 / ${height}` },
    layers,
    ...areas.map((plan, i) => area(plan, (at) => send({ area: i, ...at }), () => frame.pointers[i], words)),
  );
  const keys = make("span", { class: "keys", "aria-hidden": true }, words.keys);
  const footer = make("div", { class: "footer" }, keys, state, stop);
  const inside = make("div", {}, ...controls, picture, footer, problem, printed, result);
  const root = make("div", { class: "live-figure", role: "group", "aria-label": about }, inside);
  root.style.setProperty("--inches", height + 0.36 * rows.length + 0.4);
  // Jupyter would take a letter or an arrow for a command. Its other shortcuts still work.
  root.onkeydown = (event) => {
    const runs = event.key === "Enter" && event.shiftKey;
    const theirs = runs || event.ctrlKey || event.metaKey || /^(Escape|Page)/.test(event.key);
    if (!theirs) event.stopPropagation();
  };

  const paint = () => {
    if (frame.answered >= id) sent = [];
    moving.innerHTML = frame.svg;
    for (const [name, value] of Object.entries(frame.values))
      if (![...sent, ...queue].some((event) => event.name === name)) shows[name]?.(value);
    write(problem, refusal || frame.problem);
    write(printed, frame.printed);
  };
  const settle = () => {
    if (root.querySelector(":active")) return void (settling = setTimeout(settle, SETTLED_MS));
    if (busy || sent.length) return;
    write(result, frame.result);
    tellKernel({ keep: true });
  };
  const hear = (news) => {
    if (news.to === view) [asking, heard, sent] = [false, Date.now(), news.busy ? sent : []];
    if (news.background) background.innerHTML = news.background;
    if (news.frame) {
      frame = news.frame;
      paint();
    }
    busy = news.busy;
    // The picture is out of date until a move has been drawn, or a run has begun to be.
    const isStale = sent.length || (busy && !frame.partial);
    if (!isStale) {
      overdue = clearTimeout(overdue);
      setState(busy ? "working" : "ready");
    }
    if (busy || queue.length) ask();
    if (isStale || sent.length) expectFrame();
    clearTimeout(settling);
    if (news.to === view) settling = setTimeout(settle, SETTLED_MS);
  };
  model.on("comm_live_update", end);
  model.on("msg:custom", (news) => (news.to ? hear(news) : (hear(news), ask())));
  hear(model.get("_first_news"));
  el.append(root);
  ask({ all: true });
}

export default { render };
