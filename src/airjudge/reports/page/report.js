// The table of samples. Text reaches the page only through `element`, and so never as markup.

const PAGE = 50;
const PRINTED = 1000;
const NAME_LENGTH = 28;
const QUESTION_LENGTH = 200;

const byId = (id) => document.getElementById(id);
const settings = JSON.parse(byId("settings").textContent);
const table = byId("table");
const unsafe = new RegExp(`[${settings.unsafe}]`, "gu");
const collator = new Intl.Collator(undefined, { numeric: true });

// Text

function printable(text) {
  return text.replace(unsafe, (character) => {
    const hex = character.codePointAt(0).toString(16);
    return hex.length > 2 ? `\\u${hex}` : `\\x${hex.padStart(2, "0")}`;
  });
}

/** `element("p.a.b", ...children)`. Arrays are flattened, and empty children left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(2)) {
    if (child) node.append(typeof child === "string" ? printable(child) : child);
  }
  return node;
}

function excerpt(text, limit) {
  return text.length > limit ? text.slice(0, limit).replace(/[\ud800-\udbff]$/, "") + "…" : text;
}

const thousands = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;

// Data

/** A metric may be called "constructor", which every object would otherwise seem to have. */
const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

function mean(values) {
  const known = values.filter((value) => value !== undefined);
  return known.length ? known.reduce((sum, value) => sum + value) / known.length : undefined;
}

function toRow(sample, index) {
  const scores = settings.metrics.map(({ name }) => own(sample.scores, name));
  const details = settings.metrics.map(({ name }) => own(sample.details, name) ?? {});
  const unsupported = Object.entries(sample.details)
    .filter(([name]) => name !== settings.groundTruthMetric)
    .reduce((sum, [, detail]) => sum + (detail.unsupportedClaims ?? 0), 0);
  const name = sample.id || `#${index + 1}`;
  const cells = [name, sample.question, ...scores, mean(scores)];
  return { sample, name, scores, details, unsupported, cells, open: false };
}

const rows = [...document.querySelectorAll("script.samples")]
  .flatMap((block) => {
    block.remove(); // frees its text
    return JSON.parse(block.textContent);
  })
  .map(toRow);
const tenants = [...new Set(rows.map((row) => row.sample.tenantId))].filter(Boolean);
tenants.sort(collator.compare);

// An open sample

function pill(score, bar) {
  return element(score < bar ? "span.pill.bad" : "span.pill.good", score.toFixed(2));
}

function section(title, ...content) {
  return element("section", element("h3", title), element("div.panel", ...content));
}

function prose(...content) {
  const node = element("div.text", ...content);
  node.dir = "auto";
  return node;
}

/** `text` with each claim marked, and the marks by claim. Spans count code points. */
function marked(text, claims) {
  const points = Array.from(text);
  const slice = (start, end) => points.slice(start, end).join("");
  const spans = [...claims.entries()].filter(([, claim]) => claim.start < claim.end);
  spans.sort(([, a], [, b]) => a.start - b.start);
  const parts = [];
  const marks = [];
  let done = 0;
  for (const [index, claim] of spans) {
    const start = Math.max(claim.start, done); // claims may overlap
    const end = Math.max(claim.end, start);
    const weak = claim.probability < settings.unsupportedBelow;
    marks[index] = element(weak ? "mark.unsupported" : "mark", slice(start, end));
    marks[index].title = `${weak ? "Unsupported" : "Supported"}: ${claim.probability.toFixed(2)}`;
    parts.push(slice(done, start), marks[index], element("sup", `${index + 1}`));
    done = end;
  }
  return [prose(parts, slice(done)), marks];
}

function verdict({ probability, source }, heading) {
  const { before, text, after } = source ?? {};
  const quote = [before && `…${before}`, element("b", text), after && `${after}…`];
  const chunk = source && element("span.chunk", `Chunk ${source.chunk}`);
  const body = element("div", heading, source && element("p.source", chunk, quote));
  return element("div.verdict", pill(probability, settings.unsupportedBelow), body);
}

function claimsView(title, text, metric, claims) {
  const [content, marks] = marked(text ?? "", claims);
  const verdicts = claims.map((claim, index) => {
    const weak = claim.probability < settings.unsupportedBelow;
    const state = element(weak ? "b.bad" : "b.good", weak ? "Unsupported" : "Supported");
    const node = verdict(claim, element("p", `${index + 1}. `, state, " ", claim.claim));
    node.onmouseenter = () => marks[index]?.classList.add("current");
    node.onmouseleave = () => marks[index]?.classList.remove("current");
    return node;
  });
  const evidence = section(`Each claim and its closest evidence (${metric})`, verdicts);
  return text ? element("div.columns.claims", section(title, content), evidence) : evidence;
}

function factsView(title, facts) {
  const known = facts.filter(([, value]) => value);
  const items = known.map(([name, value]) => [element("dt", name), element("dd", value)]);
  return known.length > 0 && section(title, element("dl", items));
}

function textViews(row, title, text, judgesIt) {
  const views = settings.metrics.flatMap(({ name }, index) => {
    const claims = (row.details[index].evidence ?? []).filter((item) => "claim" in item);
    return judgesIt(name) && claims.length ? claimsView(title, text, name, claims) : [];
  });
  if (views.length || text === undefined) return views;
  return section(title, text ? prose(text) : element("p.muted", "Empty"));
}

function chunkViews(row) {
  const lists = settings.metrics.flatMap(({ name }, index) => {
    const chunks = (row.details[index].evidence ?? []).filter((item) => !("claim" in item));
    const keys = chunks.map((chunk) => JSON.stringify(chunk));
    return chunks.length ? { names: [name], chunks, keys } : [];
  });
  // contextRelevance's best chunk is one of contextPrecision's: such a list is shown once.
  const shown = [];
  for (const list of lists.sort((a, b) => b.keys.length - a.keys.length)) {
    const whole = shown.find(({ keys }) => list.keys.every((key) => keys.includes(key)));
    if (whole) whole.names.push(...list.names);
    else shown.push(list);
  }
  return shown.map(({ names, chunks }) =>
    section(`Chunks (${names.join(", ")})`, chunks.map((chunk) => verdict(chunk))),
  );
}

function sampleView(row) {
  const { sample } = row;
  const json = (value) => value && JSON.stringify(value, null, 2);
  const ofTruth = (name) => name === settings.groundTruthMetric;
  const notes = settings.metrics.map(({ name }, index) => {
    const { status, reason, label, debug } = row.details[index];
    const ending = status && status !== "scored" && [status, reason].filter(Boolean).join(": ");
    const lines = [ending, label, own(sample.reasoning, name), json(debug)];
    return [name, lines.filter(Boolean).join("\n")];
  });
  const steps = (sample.steps ?? []).map(({ name, ...step }) => [name, json(step)]);
  const names = Object.entries({ id: sample.id, tenant: sample.tenantId });
  const cutNames = names.filter(([, name]) => name?.length > NAME_LENGTH);
  const views = [
    sample.question.length > QUESTION_LENGTH && section("Question", prose(sample.question)),
    textViews(row, "Answer", sample.answer, (name) => !ofTruth(name)),
    textViews(row, "Ground truth", sample.groundTruth, ofTruth),
    chunkViews(row),
    factsView("Notes on the scores", notes),
    factsView("Steps", steps),
    factsView("Metadata", [...cutNames, ...Object.entries(sample.metadata)]),
  ];
  const content = element("div.sample", views);
  if (!content.firstChild) content.append(element("p.muted", "This sample has only its scores."));
  const cell = element("td", content);
  cell.colSpan = row.cells.length;
  return element("tr.detail", cell);
}

// The table

const bars = [...settings.metrics.map(({ bar }) => bar), settings.overallBar];
const view = { rows, page: 0, column: null, descending: false };

function scoreCell(score, index, status) {
  if (score !== undefined) return element("td.score", pill(score, bars[index]));
  const look = status === "failed" ? "span.pill.failed" : "span.pill.muted";
  return element("td.score", element(look, status ?? "–"));
}

function rowViews(row) {
  const { question, tenantId } = row.sample;
  const button = element("button", excerpt(row.name, NAME_LENGTH));
  const line = element(
    "tr.row",
    element("th", button),
    element(
      "td.question",
      element("bdi", excerpt(question, QUESTION_LENGTH)),
      tenantId && element("span.pill.tenant", excerpt(tenantId, NAME_LENGTH)),
      row.unsupported && element("span.pill.bad", counted(row.unsupported, "unsupported claim")),
    ),
    row.cells.slice(2).map((score, index) => scoreCell(score, index, row.details[index]?.status)),
  );
  line.firstChild.scope = "row";
  const showState = () => {
    line.classList.toggle("open", row.open);
    button.setAttribute("aria-expanded", row.open);
  };
  line.onclick = (event) => {
    if (event.target !== button && !getSelection().isCollapsed) return; // selecting, not opening
    row.open = !row.open;
    if (row.open) line.after(sampleView(row));
    else line.nextSibling.remove();
    showState();
  };
  showState();
  return row.open ? [line, sampleView(row)] : [line];
}

function showRows(start = view.page * PAGE, most = PAGE) {
  const shown = view.rows.slice(start, start + most);
  const end = start + shown.length;
  table.tBodies[0].replaceChildren(...shown.flatMap(rowViews));
  const total = counted(view.rows.length, "sample");
  const filtered = view.rows.length < rows.length ? `, filtered from ${thousands(rows.length)}` : "";
  const range = shown.length ? `${thousands(start + 1)}–${thousands(end)} of ` : "";
  byId("position").textContent = range + total + filtered;
  // Not `disabled`, which would throw the keyboard's focus away on the last page.
  for (const [id, stuck] of [["previous", start === 0], ["next", end === view.rows.length]]) {
    byId(id).setAttribute("aria-disabled", stuck);
    byId(id).hidden = view.rows.length <= PAGE;
  }
}

function showMeans() {
  const means = settings.metrics.map((_, index) => mean(view.rows.map((row) => row.scores[index])));
  const label = element("td", `Mean of ${counted(view.rows.length, "sample")}`);
  label.colSpan = 2;
  const cells = [...means, mean(means)].map((score, index) => scoreCell(score, index));
  table.tFoot.replaceChildren(element("tr", label, cells));
}

const filters = {
  all: () => true,
  unsupported: (row) => row.unsupported > 0,
  low: (row) => row.scores.some((score, index) => score < bars[index]),
  failed: (row) => row.details.some(({ status }) => status === "failed"),
  skipped: (row) => row.details.some(({ status }) => status === "skipped"),
};

function searchText(row) {
  const { question, answer, groundTruth, tenantId, metadata } = row.sample;
  const fields = [row.name, question, answer, groundTruth, tenantId, ...Object.values(metadata)];
  return (row.searchText ??= fields.join("\n").toLowerCase());
}

function inOrder(one, other) {
  const [a, b] = [one.cells[view.column], other.cells[view.column]];
  // Rows with no score go last in either direction.
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  const order = typeof a === "string" ? collator.compare(a, b) : a - b;
  return view.descending ? -order : order;
}

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const tenant = tenants[byId("tenant").selectedIndex - 1];
  const wanted = filters[byId("show").value];
  view.rows = rows.filter(
    (row) =>
      (!tenant || row.sample.tenantId === tenant) &&
      wanted(row) &&
      words.every((word) => searchText(row).includes(word)),
  );
  if (view.column !== null) view.rows.sort(inOrder);
  view.page = 0;
  showRows();
  showMeans();
}

function turnPage(step) {
  const page = view.page + step;
  if (page < 0 || page * PAGE >= view.rows.length) return;
  view.page = page;
  showRows();
  byId("samples").scrollIntoView();
}

// Controls

const headers = [...table.tHead.rows[0].cells];
headers.forEach((header, column) => {
  header.onclick = () => {
    view.descending = view.column === column && !view.descending;
    view.column = column;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", view.descending ? "descending" : "ascending");
    refresh();
  };
});

for (const tenant of tenants) byId("tenant").append(element("option", excerpt(tenant, 80)));
byId("tenant").hidden = tenants.length === 0;
for (const id of ["search", "tenant", "show"]) byId(id).oninput = refresh;
byId("previous").onclick = () => turnPage(-1);
byId("next").onclick = () => turnPage(1);

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
};

addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  showRows(0, PRINTED);
});
addEventListener("afterprint", () => showRows());

refresh();
