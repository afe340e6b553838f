// The timeline: a row for each track and each device's memory, on one canvas. Times are in microseconds.
const ROW = 22;
const AXIS = 22;
const LABELS = 150;
const FONT = "12px system-ui, sans-serif";
const COLOURS = ["kernel", "upload", "download", "copy", "build", "wait", "range", "staging", "migration", "after"];
const DEVICE_WORK = ["kernel", "upload", "download", "copy", "migration"];

function readSlices(data) {
  return data.slices
    .map(([track, category, start, end, busy, count, name, details]) => (
      { track, category: asText(data.categories[category]), start, end, busy, count, name, details, depth: 0 }))
    .sort((a, b) => a.start - b.start || b.end - a.end);
}

// Gives each slice the first level that is free, and returns the number of levels.
function stack(slices) {
  const deepest = 7;
  const ends = [];
  for (const slice of slices) {
    const free = ends.findIndex((end) => end <= slice.start);
    slice.depth = free >= 0 ? free : Math.min(ends.length, deepest);
    ends[slice.depth] = slice.end;
  }
  return ends.length;
}

function readMemory(data, process) {
  return asObjects(data.samples)
    .filter((sample) => sample.pid === process.id)
    .map((sample) => ({
      at: asNumber(sample.ts),
      bytes: Object.values(asObject(sample.args)).reduce((sum, bytes) => sum + asNumber(bytes), 0),
    }));
}

function layOut(data, slices) {
  const byTrack = data.tracks.map(() => []);
  for (const slice of slices) byTrack[slice.track].push(slice);
  const rows = [];
  let top = AXIS;
  const add = (row, levels) => {
    rows.push({ ...row, top, height: levels * ROW });
    top += levels * ROW;
  };
  data.processes.forEach((process, index) => {
    add({ heading: asText(process.name) }, 1);
    data.tracks.forEach((track, number) => {
      const own = byTrack[number];
      if (track.process !== index || own.length === 0) return;
      // One stream's commands never overlap, though merged ones may seem to.
      const levels = process.id === 1 ? stack(own) : 1;
      add({ label: asText(track.name), slices: own, key: `${process.id} ${track.id}` }, levels);
    });
    const memory = readMemory(data, process);
    const peak = memory.reduce((most, sample) => Math.max(most, sample.bytes), 0);
    if (peak > 0) add({ label: "memory in use", memory, peak }, 1);
  });
  return rows;
}

function readArrows(data, rows) {
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const ends = asObjects(data.arrowEnds).map((end) => (
    { id: end.id, isTail: end.ph === "s", at: asNumber(end.ts), row: byKey.get(`${asText(end.pid)} ${asText(end.tid)}`) }));
  const tails = new Map(ends.filter((end) => end.isTail && end.row).map((end) => [end.id, end]));
  return ends.filter((end) => !end.isTail && end.row && tails.has(end.id)).map((head) => [tails.get(head.id), head]);
}

function extent(slices) {
  if (slices.length === 0) return { start: 0, length: 1 };
  const start = slices[0].start;
  const length = Math.max(slices.reduce((end, slice) => Math.max(end, slice.end), start) - start, 1);
  return { start: start - 0.01 * length, length: 1.02 * length };
}

function captionOf(slice) {
  const name = asText(slice.name) || slice.category;
  return slice.count > 1 ? `${slice.count} × ${name}` : name;
}

class Timeline {
  constructor(canvas, tip, data) {
    const slices = readSlices(data);
    // What ferry_profile_reset left out of the figures starts out of view too.
    const starts = data.processes.filter((each) => each.profile).map((each) => asNumber(each.profile.start_us));
    const from = starts.length > 0 ? Math.min(...starts) : 0;
    const work = slices.filter((slice) => slice.start >= from && DEVICE_WORK.includes(slice.category));
    this.canvas = canvas;
    this.tip = tip;
    this.pen = canvas.getContext("2d");
    this.rows = layOut(data, slices);
    this.arrows = readArrows(data, this.rows);
    this.whole = extent(slices);
    this.work = work.length > 0 ? extent(work) : this.whole;
    this.height = this.rows.reduce((sum, row) => sum + row.height, AXIS);
    this.listen();
    this.show(this.work);
  }

  xOf(time) {
    return LABELS + ((time - this.view.start) / this.view.length) * (this.width - LABELS);
  }

  timeAt(x) {
    return this.view.start + ((x - LABELS) / (this.width - LABELS)) * this.view.length;
  }

  show({ start, length }) {
    const { start: first, length: longest } = this.whole;
    const kept = Math.min(Math.max(length, 0.1), longest);
    this.view = { start: Math.min(Math.max(start, first), first + longest - kept), length: kept };
    this.draw();
  }

  zoom(factor, about = this.view.start + this.view.length / 2) {
    this.show({ start: about - (about - this.view.start) * factor, length: this.view.length * factor });
  }

  pan(pixels) {
    this.show({ start: this.timeAt(LABELS + pixels), length: this.view.length });
  }

  draw() {
    const { canvas, pen } = this;
    const style = getComputedStyle(canvas);
    const names = [...COLOURS, "ink", "faint", "line", "paper"];
    this.colours = new Map(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    canvas.style.height = `${this.height}px`;
    this.width = Math.max(canvas.clientWidth, 2 * LABELS);
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    this.drawAxis();
    for (const row of this.rows) this.drawLabel(row);

    pen.beginPath();
    pen.rect(LABELS, 0, this.width - LABELS, this.height);
    pen.clip();
    for (const row of this.rows) {
      for (const slice of row.slices ?? []) this.drawSlice(slice, row.top + slice.depth * ROW);
      if (row.memory) this.drawMemory(row);
    }
    for (const [tail, head] of this.arrows) this.drawArrow(tail, head);
  }

  // Shortened to fit, since a label may be of any length.
  write(words, x, y, room, colour) {
    let shown = words.slice(0, 200);
    while (shown.length > 1 && this.pen.measureText(shown).width > room) {
      shown = `${shown.slice(0, Math.floor(0.9 * shown.length) - 1)}…`;
    }
    this.pen.fillStyle = colour;
    this.pen.fillText(shown, x, y);
  }

  drawAxis() {
    const wanted = (110 * this.view.length) / (this.width - LABELS);
    const decade = 10 ** Math.floor(Math.log10(wanted));
    const step = decade * [1, 2, 5, 10].find((multiple) => multiple * decade >= wanted);
    const [unit, scale] = step >= 1e5 ? ["s", 1e6] : ["ms", 1e3];
    const decimals = Math.max(0, Math.ceil(-Math.log10(step / scale) - 1e-9));
    const first = Math.max(0, Math.ceil(this.view.start / step));
    this.pen.font = FONT;
    for (let i = 0; i <= this.view.length / step; i++) {
      const time = (first + i) * step;
      const x = Math.round(this.xOf(time));
      this.pen.fillStyle = this.colours.get("line");
      this.pen.fillRect(x, 4, 1, this.height);
      this.write(`${(time / scale).toFixed(decimals)} ${unit}`, x + 4, AXIS / 2, 110, this.colours.get("faint"));
    }
  }

  drawLabel(row) {
    const middle = row.top + ROW / 2;
    if (row.heading === undefined) {
      this.write(row.label, 14, middle, LABELS - 20, this.colours.get("faint"));
      return;
    }
    this.pen.fillStyle = this.colours.get("paper");
    this.pen.fillRect(0, row.top + 1, this.width, ROW - 2);
    this.pen.font = `bold ${FONT}`;
    this.write(row.heading, 6, middle, this.width - 12, this.colours.get("ink"));
    this.pen.font = FONT;
  }

  drawSlice(slice, top) {
    const left = Math.max(this.xOf(slice.start), LABELS - 2);
    const width = Math.min(this.xOf(slice.end), this.width) - left;
    if (width < 0) return;
    this.pen.globalAlpha = slice.count > 1 ? Math.min(1, 0.3 + slice.busy / (slice.end - slice.start || 1)) : 1;
    const colour = slice.category === "pinning" ? "build" : slice.category;
    this.pen.fillStyle = this.colours.get(COLOURS.includes(colour) ? colour : "range");
    this.pen.fillRect(left, top + 2, width > 4 ? width - 1 : Math.max(width, 1), ROW - 4);
    this.pen.globalAlpha = 1;
    if (width > 36) this.write(captionOf(slice), left + 4, top + ROW / 2, width - 8, "#fff");
  }

  drawMemory(row) {
    this.pen.fillStyle = this.colours.get("line");
    row.memory.forEach((sample, i) => {
      const left = Math.max(this.xOf(sample.at), 0);
      const right = Math.min(i + 1 < row.memory.length ? this.xOf(row.memory[i + 1].at) : Infinity, this.width);
      const height = ((ROW - 4) * sample.bytes) / row.peak;
      if (right > left) this.pen.fillRect(left, row.top + ROW - 2 - height, right - left, height);
    });
    this.write(`peak ${byteCount(row.peak)}`, LABELS + 4, row.top + ROW / 2, 200, this.colours.get("faint"));
  }

  drawArrow(tail, head) {
    const { pen } = this;
    const [from, to] = [tail, head].map((end) => ({ x: this.xOf(end.at), y: end.row.top + ROW / 2 }));
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    pen.strokeStyle = this.colours.get("ink");
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    for (const side of [-0.5, 0.5]) {
      pen.moveTo(to.x - 6 * Math.cos(angle + side), to.y - 6 * Math.sin(angle + side));
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
  }

  linesAt(x, y) {
    const row = this.rows.find((each) => y >= each.top && y < each.top + each.height);
    if (!row || x < LABELS) return [];
    const sample = row.memory?.findLast((each) => each.at <= this.timeAt(x));
    if (sample) return [byteCount(sample.bytes)];
    const depth = Math.floor((y - row.top) / ROW);
    const within = (slack) => row.slices?.findLast((each) => (
      each.depth === depth && each.start <= this.timeAt(x + slack) && each.end >= this.timeAt(x - slack)));
    const slice = within(0) ?? within(2);
    if (!slice) return [];
    const details = Object.entries(asObject(slice.details)).filter(([, value]) => value !== "");
    return [
      element("b", "", captionOf(slice)),
      duration(slice.busy * 1e-6),
      ...details.slice(0, 16).map(([key, value]) => `${key}: ${asText(value)}`),
    ];
  }

  showTip(event) {
    const lines = this.linesAt(event.offsetX, event.offsetY);
    this.tip.replaceChildren(...lines.map((line) => element("p", "", line)));
    this.tip.hidden = lines.length === 0;
    this.tip.style.left = `${Math.min(event.clientX + 12, innerWidth - this.tip.offsetWidth - 20)}px`;
    this.tip.style.top = `${Math.min(event.clientY + 16, innerHeight - this.tip.offsetHeight - 4)}px`;
  }

  listen() {
    const { canvas } = this;
    const keys = new Map([
      ["+", () => this.zoom(0.5)], ["=", () => this.zoom(0.5)], ["-", () => this.zoom(2)],
      ["ArrowLeft", () => this.pan(-100)], ["ArrowRight", () => this.pan(100)],
    ]);
    canvas.addEventListener("keydown", (event) => keys.get(event.key)?.());
    canvas.addEventListener("pointerleave", () => { this.tip.hidden = true; });
    canvas.addEventListener("pointermove", (event) => (event.buttons ? this.pan(-event.movementX) : this.showTip(event)));
    canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(Math.max(-0.5, Math.min(0.5, event.deltaY / 100))), this.timeAt(event.offsetX));
    }, { passive: false });
    addEventListener("resize", () => this.draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
  }
}
