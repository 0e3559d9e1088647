// A laid-out SVG in a frame, with zoom, pan and clicks. Streamlit calls this on each change of data.

const frames = new WeakMap();
const READABLE = 0.72;
const SMALLEST = 0.48; // Below this scale the text is too small to read.
const MARGIN = 12;

export default function ({ parentElement, data, setTriggerValue }) {
  if (!frames.has(parentElement)) frames.set(parentElement, new Frame(parentElement));
  frames.get(parentElement).update(data, (name) => setTriggerValue("picked", name));
}

function element(tag, parent, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class Frame {
  constructor(parent) {
    this.frame = element("div", parent, { className: "frame", tabIndex: 0, role: "group" });
    this.sheet = element("div", this.frame, { className: "sheet" });
    this.data = {};
    [this.x, this.y, this.scale] = [0, 0, 1];
    const tools = element("div", this.frame, { className: "tools" });
    for (const [textContent, title, onclick] of [
      ["+", "Zoom in", () => this.zoom(1.4)],
      ["−", "Zoom out", () => this.zoom(1 / 1.4)],
      ["Fit", "Show all", () => this.fit()],
      ["⤢", "Full screen", () => this.fullScreen()],
    ]) {
      element("button", tools, { textContent, title, ariaLabel: title, onclick });
    }
    const hint = "Drag to pan. Click here, or hold Ctrl, to zoom with the wheel.";
    element("div", this.frame, { className: "hint", textContent: hint });
    this.frame.onpointerdown = (event) => tools.contains(event.target) || this.drag(event);
    this.frame.onwheel = (event) => this.wheel(event);
    this.frame.onkeydown = (event) => this.key(event);
    // A frame in a hidden tab has no size yet, and one that goes full screen gets another.
    new ResizeObserver(() => this.moved || this.open()).observe(this.frame);
  }

  update(data, pick) {
    const before = this.data;
    [this.data, this.pick] = [data, pick];
    this.frame.style.height = `${data.height}px`;
    this.frame.ariaLabel = `Drawing: ${data.name}`;
    this.frame.classList.toggle("clickable", data.clickable);
    if (data.svg !== before.svg) this.load(data.svg);
    this.nodes.forEach((node, name) => node.classList.toggle("chosen", name === data.chosen));
    if (data.scene !== before.scene) this.open();
    else if (data.chosen !== before.chosen) this.reveal(false);
  }

  load(source) {
    const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    this.sheet.replaceChildren(svg);
    [this.width, this.height] = [svg.width.baseVal.value, svg.height.baseVal.value];
    this.nodes = new Map();
    for (const node of svg.querySelectorAll("g.node")) {
      node.dataset.name = node.querySelector("title").textContent;
      this.nodes.set(node.dataset.name, node);
    }
    // Graphviz's titles are the DOT names, which would show as tooltips.
    svg.querySelectorAll("title").forEach((title) => title.remove());
  }

  // All of it if that can be read, and otherwise the chosen node, or the first.
  open() {
    if (!this.frame.clientWidth || !this.nodes) return;
    this.fit();
    if (this.scale < SMALLEST) {
      this.place(0, 0, READABLE);
      this.reveal(true);
    }
    this.moved = false;
  }

  fit() {
    const [width, height] = [this.frame.clientWidth, this.frame.clientHeight];
    const scale = Math.min((width - 2 * MARGIN) / this.width, (height - 2 * MARGIN) / this.height, 1.1);
    this.place((width - scale * this.width) / 2, (height - scale * this.height) / 2, scale);
  }

  reveal(always) {
    const node = this.nodes.get(this.data.chosen) ?? (always && this.nodes.values().next().value);
    if (!node) return;
    const small = this.scale < SMALLEST;
    if (small) this.place(0, 0, READABLE);
    const [box, frame] = [node.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const inside =
      box.left > frame.left && box.right < frame.right && box.top > frame.top && box.bottom < frame.bottom;
    if (inside && !always && !small) return;
    const within = (wanted, room, size) =>
      size < room ? (room - size) / 2 : Math.min(MARGIN, Math.max(wanted, room - size - MARGIN));
    const x = this.x + (frame.left + frame.right - box.left - box.right) / 2;
    const y = this.y + (frame.top + frame.bottom - box.top - box.bottom) / 2;
    const [width, height] = [this.width * this.scale, this.height * this.scale];
    this.place(within(x, frame.width, width), within(y, frame.height, height), this.scale);
  }

  place(x, y, scale) {
    [this.x, this.y, this.scale, this.moved] = [x, y, scale, true];
    this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = Math.min(4, Math.max(0.01, this.scale * factor));
    const ratio = scale / this.scale;
    this.place(x - (x - this.x) * ratio, y - (y - this.y) * ratio, scale);
  }

  wheel(event) {
    if (!event.ctrlKey && !event.metaKey && !this.frame.matches(":focus-within")) return;
    event.preventDefault();
    const frame = this.frame.getBoundingClientRect();
    const factor = Math.exp(-Math.max(-120, Math.min(120, event.deltaY)) / 400);
    this.zoom(factor, event.clientX - frame.left, event.clientY - frame.top);
  }

  drag(down) {
    if (down.button) return;
    const [x, y, node] = [this.x, this.y, down.target.closest("g.node")];
    let dragged = false;
    this.frame.setPointerCapture(down.pointerId);
    this.frame.onpointermove = (move) => {
      const [dx, dy] = [move.clientX - down.clientX, move.clientY - down.clientY];
      dragged ||= Math.hypot(dx, dy) > 4;
      if (dragged) this.place(x + dx, y + dy, this.scale);
    };
    this.frame.onpointerup = this.frame.onpointercancel = (up) => {
      this.frame.onpointermove = this.frame.onpointerup = this.frame.onpointercancel = null;
      if (up.type === "pointerup" && node && !dragged && this.data.clickable) this.pick(node.dataset.name);
    };
  }

  key(event) {
    const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const factor = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || factor)) return;
    event.preventDefault();
    if (step) this.place(this.x + 80 * step[0], this.y + 80 * step[1], this.scale);
    else this.zoom(factor);
  }

  fullScreen() {
    this.moved = false;
    if (document.fullscreenElement) document.exitFullscreen();
    else this.frame.requestFullscreen();
  }
}
