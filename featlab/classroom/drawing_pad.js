// The browser's half of drawing_pad.py. Ink needs no kernel; the stroke is sent on release.

const STRAY = 12; // A stroke that spans fewer pixels is a click, or a slip of the hand.
const span = (values) => Math.max(...values) - Math.min(...values);

function render({ model, el }) {
  const side = model.get("side");
  const pad = el.appendChild(document.createElement("canvas"));
  Object.assign(pad, { className: "featlab-pad", width: side, height: side, ariaLabel: "Drawing pad" });
  pad.style.cssText = `width: 220px; height: 220px; margin: 2px 2px 2px 8px; background: white;
    outline: 1px solid #666; cursor: crosshair; touch-action: none`;
  const pen = Object.assign(pad.getContext("2d"), {
    lineWidth: 3,
    lineCap: "round",
    lineJoin: "round",
    strokeStyle: "#0072b2",
    font: "20px sans-serif",
    textAlign: "center",
  });
  let drawing = null;

  function paint() {
    const stroke = drawing ?? model.get("stroke");
    pen.clearRect(0, 0, side, side);
    pen.fillStyle = stroke.length ? pen.strokeStyle : "#666";
    if (!stroke.length) {
      pen.fillText("Draw an outline here,", side / 2, side / 2 - 8);
      pen.fillText("in one stroke", side / 2, side / 2 + 20);
    }
    pen.beginPath();
    stroke.forEach(([x, y]) => pen.lineTo(x, y));
    if (!drawing) pen.closePath(), pen.fill();
    pen.stroke();
  }
  function extend(event) {
    const box = pad.getBoundingClientRect();
    const fractions = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    // A stroke that slips off the pad runs along its edge until it comes back.
    drawing.push(fractions.map((fraction) => side * Math.min(1, Math.max(0, fraction))));
    paint();
  }
  pad.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    pad.setPointerCapture(event.pointerId);
    drawing = [];
    extend(event);
  };
  pad.onpointermove = (event) => drawing && event.isPrimary && extend(event);
  pad.onlostpointercapture = (event) => {
    if (!drawing || !event.isPrimary) return;
    const stroke = drawing;
    drawing = null;
    if ([0, 1].some((axis) => span(stroke.map((point) => point[axis])) >= STRAY)) {
      model.set("stroke", stroke);
      model.save_changes();
    }
    paint();
  };
  model.on("change:stroke", paint);
  paint();
}

export default { render };
