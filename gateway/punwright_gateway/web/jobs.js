import { call, hasKey, request } from "./api.js";
import { badge, element, failure, fill, soft, state } from "./dom.js";

const section = document.querySelector("#jobs");
const list = section.querySelector(".result");
const PREVIEW_BYTES = 4e6;
const TONES = { succeeded: "good", failed: "bad" };
let timer;

async function preview(form) {
  const { file, column } = form.elements;
  const [chosen] = file.files;
  column.replaceChildren();
  column.disabled = true;
  if (!chosen) return [];
  form.querySelector(".drop strong").textContent = chosen.name;
  const body = new FormData();
  // A workbook can only be read whole.
  body.append("file", /\.xlsx$/i.test(chosen.name) ? chosen : chosen.slice(0, PREVIEW_BYTES), chosen.name);
  const found = await call("jobs/preview", { method: "POST", body });
  if (!found.text_column) column.append(new Option("Choose…", ""));
  column.append(...found.columns.map((name) => new Option(name, name, false, name === found.text_column)));
  column.disabled = false;
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", found.columns), found.rows.slice(0, 3).map((cells) => row("td", cells)));
}

async function submit(form, options) {
  const { file, column, operation } = form.elements;
  const takesText = !["filter", "rank"].includes(operation.value) && column.value;
  const body = new FormData();
  body.append("file", file.files[0]);
  body.append("operation", operation.value);
  body.append("options", JSON.stringify(takesText ? { column: column.value } : {}));
  await call("jobs", { ...options, method: "POST", body });
  await refresh();
  return [];
}

async function download(job, query) {
  const path = `jobs/${job.id}/results?${new URLSearchParams({ ...query, partial: isRunning(job) })}`;
  // A link streams to disk, but cannot carry a key.
  const href = hasKey() ? URL.createObjectURL(await (await request(path)).blob()) : `v1/${path}`;
  element("a", { href, download: `${job.filename.replace(/\.\w+$/, "")}-results.${query.format}` }).click();
}

const isRunning = (job) => ["queued", "running"].includes(job.state);

function progress(job) {
  const count = (number) => number.toLocaleString("en");
  const left = job.seconds_left;
  const parts = [
    `${count(job.done)} of ${count(job.total)} rows`,
    job.counts.verdicts && `${count(job.counts.verdicts.pun ?? 0)} with a pun`,
    job.failed && `${count(job.failed)} failed`,
    left !== null && `about ${left < 90 ? `${Math.ceil(left)} s` : `${Math.round(left / 60)} min`} left`,
    job.waiting_for.length && `waiting for a ${job.waiting_for.join(" and a ")} worker`,
    job.error,
  ];
  return parts.filter(Boolean).join(" · ");
}

function card(job) {
  const button = (title, act) => {
    const onclick = () => act().then(refresh, (error) => list.prepend(failure(error.message)));
    return element("button", { id: `${job.id}-${title.replaceAll(" ", "-")}`, onclick }, title);
  };
  const post = (action) => () => request(`jobs/${job.id}/${action}`, { method: "POST" });
  const remove = async () =>
    confirm(`Delete the results of ${job.filename}?`) && request(`jobs/${job.id}`, { method: "DELETE" });
  const formats = { Excel: "xlsx", CSV: "csv", "JSON Lines": "jsonl" };
  return element(
    "div",
    { className: "card" },
    element("div", { className: "facts" }, element("strong", {}, job.filename), soft(job.operation), badge(job.state, TONES[job.state])),
    element("progress", { max: job.total, value: job.done, ariaLabel: "Rows done" }),
    soft(progress(job)),
    element(
      "div",
      { className: "actions" },
      job.done > 0 && Object.entries(formats).map(([title, format]) => button(title, () => download(job, { format }))),
      job.counts.verdicts?.pun > 0 && button("Just the puns", () => download(job, { format: "xlsx", flagged: true })),
      !isRunning(job) && (job.failed > 0 || job.done < job.total) && button("Retry", post("retry")),
      isRunning(job) ? button("Cancel", post("cancel")) : button("Delete", remove),
    ),
  );
}

async function cards(options) {
  const { results } = await call("jobs?limit=20", options);
  clearTimeout(timer);
  if (results.some(isRunning)) timer = setTimeout(refresh, 1000);
  return results.length ? results.map(card) : [state("No jobs yet. They go on when you close this page.")];
}

async function refresh() {
  const content = await cards().catch((error) => {
    timer = setTimeout(refresh, 5000);
    return [failure(error.message)];
  });
  const focused = document.activeElement.id;
  list.replaceChildren(...content);
  if (focused) document.getElementById(focused)?.focus();
}

export const jobs = {
  setUp(form) {
    const { file } = form.elements;
    const zone = form.querySelector(".drop");
    file.onchange = () => fill(form.querySelector(".preview"), () => preview(form));
    file.ondragenter = () => zone.classList.add("over");
    file.ondragleave = file.ondrop = () => zone.classList.remove("over");
  },
  submit: (form) => fill(form.querySelector(".sending"), (options) => submit(form, options)),
  run: (_, options) => cards(options),
};
