// Puts the page together from the data that `ferry report` embedded.
const PHASES = [
  ["build", "build_seconds", "build"],
  ["upload", "upload_seconds", "upload"],
  ["kernels", "kernel_seconds", "kernel"],
  ["download", "download_seconds", "download"],
  ["other copies", "other_seconds", "copy"],
  ["idle", "idle_seconds", "idle"],
];

function section(heading, hint, ...children) {
  return element("section", "", element("header", "", element("h2", "", heading), element("span", "hint", hint)), ...children);
}

function notesOn(data, devices) {
  return [
    data.cutShort && "The trace is cut short or damaged. The figures are from the last profile that could be read.",
    data.damaged > 0 && `Damaged events left out: ${data.damaged}.`,
    data.leftOut > 0 && `Events left out, as the trace has too many devices or tracks: ${data.leftOut}.`,
    data.mergedBelow > 0 &&
      `The trace is large, so slices under ${duration(data.mergedBelow * 1e-6)} are merged. Perfetto shows each one.`,
    devices.length === 0 && "The trace ends before its first profile, so it has no breakdown or findings.",
  ].filter(Boolean);
}

function breakdownOf({ name, profile }) {
  const figure = (key) => asNumber(profile[key]);
  const wall = figure("wall_seconds");
  const bar = element("div", "bar");
  const legend = element("div", "legend");
  for (const [phase, key, colour] of PHASES) {
    if (key === "other_seconds" && figure(key) === 0) continue;
    const part = element("div");
    const swatch = element("i");
    part.style.flexGrow = wall > 0 ? (100 * figure(key)) / wall : 0;
    part.style.background = swatch.style.background = `var(--${colour})`;
    bar.append(part);
    legend.append(element("span", "", swatch, `${phase} `, element("b", "", duration(figure(key))), ` ${percent(figure(key), wall)}`));
  }
  const hint = [
    duration(wall),
    `${byteCount(figure("upload_bytes"))} up`,
    `${byteCount(figure("download_bytes"))} down`,
    `kernels hid ${percent(figure("overlap_seconds"), figure("transfer_seconds"))} of the transfers`,
  ];
  return section(asText(name), hint.join(" · "), bar, legend);
}

function findingsOf({ name, profile }) {
  const findings = asObjects(profile.findings).map((finding) => element(
    "div", "finding",
    element("header", "",
      element("b", "", asText(finding.kind)),
      element("code", "", asText(finding.site)),
      element("span", "hint", `costs up to ${duration(asNumber(finding.seconds))}`)),
    element("p", "", asText(finding.problem)),
    element("p", "remedy", asText(finding.remedy))));
  return section("Findings", asText(name), ...(findings.length > 0 ? findings.slice(0, 1000) : ["None."]));
}

function kernelsOf({ name, profile }) {
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = asObjects(profile.kernels).slice(0, 1000).map((kernel) => {
    const launches = asNumber(kernel.launches);
    const times = [kernel.seconds, asNumber(kernel.seconds) / launches, kernel.shortest_seconds, kernel.longest_seconds];
    return row("td", [asText(kernel.name), String(launches), ...times.map((time) => duration(asNumber(time)))]);
  });
  const table = element("table", "", row("th", ["kernel", "launches", "total", "mean", "shortest", "longest"]), ...rows);
  return section("Kernels", asText(name), rows.length > 0 ? table : "None.");
}

function main() {
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const devices = data.processes.filter((process) => process.profile);
  document.title = `Ferry report: ${data.title}`;
  byId("title").textContent = data.title;
  byId("notes").append(...notesOn(data, devices).map((note) => element("p", "note", note)));
  byId("breakdowns").append(...devices.map(breakdownOf));
  byId("details").append(...devices.flatMap((device) => [findingsOf(device), kernelsOf(device)]));

  const timeline = new Timeline(byId("timeline"), byId("tip"), data);
  byId("zoom-in").addEventListener("click", () => timeline.zoom(0.5));
  byId("zoom-out").addEventListener("click", () => timeline.zoom(2));
  byId("show-work").addEventListener("click", () => timeline.show(timeline.work));
  byId("show-all").addEventListener("click", () => timeline.show(timeline.whole));
}

main();
