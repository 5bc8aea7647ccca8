// The browser's half of screen.py.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (fraction) => Math.min(1, Math.max(0, fraction));
const percent = (fraction) => `${100 * fraction}%`;

function element(tag, name, parent) {
  const made = parent.appendChild(document.createElement(tag));
  made.className = name;
  return made;
}

/** Sends paths one message at a time, so that a quick hand never builds up a queue. */
function courier(model, on) {
  const waiting = [];
  let timer = null;
  function sendNext() {
    clearTimeout(timer);
    timer = waiting.length ? setTimeout(sendNext, 3000) : null;
    if (waiting.length) model.send(waiting.shift());
  }
  on("answered", sendNext);
  return (area, path, joins) => {
    const last = waiting.at(-1);
    if (joins && last?.area === area) last.path.push(path.at(-1));
    else waiting.push({ area, path });
    if (timer === null) sendNext();
  };
}

/** A transparent area over one panel, for the mouse, a finger or the keyboard. */
function touchArea(parent, gesture, send) {
  const area = element("div", `featlab-area featlab-${gesture}`, parent);
  const crosshair = element("div", "featlab-crosshair", area);
  area.tabIndex = 0;
  area.role = "application";
  let place = [0.5, 0.5];

  function placeOf(event) {
    const box = area.getBoundingClientRect();
    const across = (event.clientX - box.left) / box.width;
    return [clamp(across), clamp((event.clientY - box.top) / box.height)];
  }
  function moveTo(next, joins) {
    send(joins ? [place, next] : [next], joins);
    place = next;
  }
  if (gesture === "click") {
    area.onclick = (event) => moveTo(placeOf(event), false);
  } else {
    area.onpointerdown = (event) => {
      if (event.button) return;
      area.setPointerCapture(event.pointerId);
      moveTo(placeOf(event), false);
    };
    area.onpointermove = (event) => {
      if (gesture === "hover" || area.hasPointerCapture(event.pointerId)) moveTo(placeOf(event), true);
    };
  }
  area.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      const next = place.map((value, axis) => clamp(value + ARROWS[event.key][axis] / 50));
      const acts = gesture === "paint" ? event.shiftKey : gesture !== "click";
      if (acts) moveTo(next, true);
      place = next;
    } else if (["Enter", " "].includes(event.key) && !event.shiftKey) moveTo(place, false);
    else return;
    Object.assign(crosshair.style, { left: percent(place[0]), top: percent(place[1]) });
    event.preventDefault();
    event.stopPropagation();
  };
  return area;
}

function render({ model, el }) {
  el.classList.add("featlab-screen");
  const sheet = element("div", "featlab-sheet", el);
  const canvas = element("canvas", "", sheet);
  const sentence = element("p", "featlab-sentence", sheet);
  const hint = element("p", "featlab-hint", el);
  canvas.role = "img";
  sentence.role = "status";

  const on = (name, listener) => model.on(`change:${name}`, listener);
  const follow = (name, listener) => (on(name, listener), listener());
  const send = courier(model, on);

  let asked = 0;
  let shown = 0;
  follow("value", () => {
    const [image, turn] = [new Image(), ++asked];
    image.onload = () => {
      if (turn < shown) return;
      if (!shown || canvas.width !== image.width || canvas.height !== image.height) {
        Object.assign(canvas, { width: image.width, height: image.height });
        sheet.style.setProperty("--aspect", image.width / image.height);
      }
      shown = turn;
      canvas.getContext("2d", { alpha: false }).drawImage(image, 0, 0);
      canvas.dispatchEvent(new Event("featlab-painted", { bubbles: true }));
    };
    image.src = new TextDecoder().decode(model.get("value"));
  });
  follow("alt", () => (canvas.ariaLabel = model.get("alt")));
  follow("sentence", () => {
    sentence.textContent = model.get("sentence");
    sentence.hidden = !model.get("sentence");
  });

  const areas = [];
  follow("areas", () => {
    model.get("areas").forEach(({ gesture, hint, box }, index) => {
      const area = (areas[index] ??= touchArea(sheet, gesture, (...path) => send(index, ...path)));
      const [left, top, width, height] = (box ?? [0, 0, 0, 0]).map(percent);
      Object.assign(area.style, { left, top, width, height });
      area.hidden = !box;
      area.ariaLabel = `${hint} Or use the arrow keys and Enter.`;
    });
    const hints = [...new Set(model.get("areas").map((area) => area.hint))].join(" ");
    if (hint.textContent !== hints) hint.textContent = hints;
  });

  let width = 0;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width && contentRect.width !== width) model.send({ width: (width = contentRect.width) });
  });
  observer.observe(el);
  return () => observer.disconnect();
}

export default { render };
