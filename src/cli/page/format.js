// A damaged trace may hold any JSON in any place, so every value from it passes through one of these.
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? undefined) ?? "");
const asNumber = (value) => (Number.isFinite(value) && value > 0 ? value : 0);
const asObject = (value) => (value && typeof value === "object" ? value : {});
const asObjects = (value) => (Array.isArray(value) ? value.map(asObject) : []);

const roughly = (value) => value.toFixed(value === 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2);
const percent = (part, whole) => `${whole > 0 ? Math.round((100 * part) / whole) : 0}%`;

function duration(seconds) {
  if (seconds < 0.9995e-3) return `${roughly(seconds * 1e6)} µs`;
  return seconds < 0.9995 ? `${roughly(seconds * 1e3)} ms` : `${roughly(seconds)} s`;
}

function byteCount(bytes) {
  const units = ["bytes", "KiB", "MiB", "GiB", "TiB"];
  let unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.length; unit++) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${units[unit]}`;
}

// Strings among the children become text, never markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}
