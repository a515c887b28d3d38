// Decides what is shown. Every change goes through `state`, which is copied to the address.

const BADGES = {
  wrong_span: "span",
  wrong_head: "head",
  extra_mention: "extra",
  missing_mention: "missing",
  extra_entity: "extra entity",
  missing_entity: "missing entity",
  divided_entity: "divided",
  conflated_entity: "conflated",
};

const byId = (id) => document.getElementById(id);
const radios = (name) => [...document.getElementsByName(name)];
const corpus = JSON.parse(byId("corpus").textContent);
const sources = document.querySelectorAll("script.document");
const frame = byId("text").parentNode;
const list = new List(byId("list"), ({ choices, listed }) => goTo(choices[0] ?? fillChoice(listed)));
const tip = new Tip(byId("tip"));

let state;
let shown; // the document, or undefined on the overview
let text; // its TextView
let chosen = NOTHING;
let found = new Set(); // the mentions that the search finds

const comparison = () => shown.comparisons[state.with - 1];
const matches = () => (new Query(state.find).isEmpty ? [] : list.entries.flatMap((entry) => entry.choices));

/** Returns the list that the address names. The default is the errors, or else the entities, or else the templates. */
function chosenList() {
  if (state.list) return state.list;
  const [{ entities, templates }] = shown.sides;
  if (templates.length && !entities.length) return "templates";
  return corpus.figures.length ? "errors" : "0";
}

/** Shows the state that the address holds, and ignores anything in it that this page does not have. */
function showAddress() {
  state = readAddress();
  const offered = (controls) => [...controls].map((control) => control.value);
  const choices = { with: offered(byId("with")), measure: offered(byId("measure") ?? []), list: offered(radios("list")), kind: offered(radios("kind")) };
  for (const [key, values] of Object.entries(choices)) if (!values.includes(state[key])) state[key] = DEFAULTS[key];
  show();
  bringIntoView(chosen.item ? chosen : (matches()[0] ?? NOTHING));
}

function choiceInAddress() {
  const error = comparison()?.errors[state.error - 1];
  if (error) return errorChoice(error);
  const line = shown.templateLines[state.fill - 1];
  if (line) return fillChoice(line);
  const mention = shown.sides[Number(state.side)]?.byNumber.get(Number(state.chain))?.mentions[state.mention - 1];
  return mention ? mentionChoice(mention) : NOTHING;
}

function change(changes, isStep = true) {
  if ("document" in changes) changes = { ...NO_CHOICE, find: "", ...changes };
  // Each response has errors of its own.
  if ("with" in changes) changes = { error: "", ...changes };
  Object.assign(state, changes);
  writeAddress(state, isStep);
  show();
}

function show() {
  const index = sources.length === 1 ? 0 : corpus.documents.findIndex(({ label }) => label === state.document);
  if (index !== (shown?.index ?? -1)) openDocument(index);
  const row = corpus.documents[index];
  byId("document").value = row?.label ?? "";
  byId("with").value = state.with;
  document.title = row ? `${row.label} · corefio` : "corefio";
  document.body.classList.toggle("overview", !shown);
  byId("overview").hidden = Boolean(shown);
  const total = (key) => sum((row ? [row] : corpus.documents).map((summary) => summary[key]));
  const mentions = `${counted(total("mentions"), "mention")} of ${counted(total("entities"), "entity", "entities")}`;
  const whose = corpus.figures.length ? ` in ${corpus.names[0]}` : "";
  const templates = total("templates") ? [counted(total("templates"), "template")] : [];
  byId("size").textContent = (templates.length && !total("mentions") ? templates : [mentions, ...templates]).join(", ") + whose;
  showScores();
  if (shown) showList();
  else showOverview(corpus, state, linkTo);
  showChoice(shown ? choiceInAddress() : NOTHING);
}

function openDocument(index) {
  text?.close();
  shown = text = undefined;
  list.show([], "");
  if (index < 0) return byId("text").replaceChildren();
  shown = { ...JSON.parse(sources[index].textContent), index };
  for (const side of shown.sides) side.items ??= shown.sides[0].items;
  shown.sides.forEach((side, index) => prepareSide(side, index, corpus.names[index]));
  shown.templateLines = templateLines(shown.sides);
  linkSides(shown);
  for (const [response, { errors }] of shown.comparisons.entries()) {
    const sides = [shown.sides[0], shown.sides[response + 1]];
    for (const [index, error] of errors.entries()) {
      Object.assign(error, { with: response + 1, ordinal: index + 1, other: sides[0].byId.get(error.other) });
      error.mentions = error.mentions.map((ids, side) => ids.map((id) => sides[side].byId.get(id)));
      for (const mention of error.mentions.flat()) mention.errors.push(error);
    }
  }
  text = new TextView(byId("text"), shown, decorate);
  byId("text").lang = shown.language ?? "";
  frame.scrollTop = 0;
}

/** Returns a real link, so that it can be copied or opened in another tab. */
function linkTo(changes, label) {
  const link = Object.assign(element("a", "", label), { href: addressOf({ ...state, ...changes }), dir: "auto" });
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    change(changes, "document" in changes);
  });
  return link;
}

function showScores() {
  if (!corpus.figures.length) return;
  byId("measure").value = state.measure;
  byId("document-scores").hidden = !shown;
  const metrics = [...document.querySelectorAll("[data-metric]")].map((heading) => heading.dataset.metric);
  const rows = { "document-scores": shown ? comparison().figures : {}, "corpus-scores": corpus.figures[state.with - 1] };
  for (const [id, figures] of Object.entries(rows)) {
    const cells = metrics.map((metric) => element("td", "", percent(figures[metric]?.[state.measure])));
    byId(id).replaceChildren(byId(id).firstChild, ...cells);
  }
}

function errorsOf(kind, errors) {
  return errors.filter((error) => error.with === Number(state.with) && (!kind || error.kind === kind));
}

function showList() {
  const name = chosenList();
  const query = new Query(state.find);
  for (const input of radios("list")) input.checked = input.value === name;
  byId("kinds")?.toggleAttribute("hidden", name !== "errors");
  const label = { errors: "Find an error", templates: "Find a fill" }[name] ?? "Find an entity";
  Object.assign(byId("search"), { placeholder: label, ariaLabel: label, value: state.find });
  list.show(entriesOf(name, query), query.isEmpty ? "None" : "Nothing was found.");
  found = new Set(query.isEmpty ? [] : list.entries.flatMap((entry) => entry.found));
  markWords("found", matches());
}

function entriesOf(name, query) {
  if (name === "templates") return templateEntries(shown.templateLines, query);
  if (name !== "errors") return entityEntries(shown.sides[name], query);
  const entries = errorEntries(comparison().errors, shown.sides, query);
  const ofKind = (kind) => entries.filter(({ listed }) => !kind || listed.kind === kind);
  for (const input of radios("kind")) {
    input.checked = input.value === state.kind;
    input.parentNode.querySelector("output").value = whole(ofKind(input.value).length);
  }
  return ofKind(state.kind);
}

/** Styles a box according to what is chosen, what is found, and the kind of error that is listed. */
function decorate(mention, box) {
  box.classList.toggle("followed", chosen.mentions.some(({ entity }) => entity.number === mention.entity.number));
  box.classList.toggle("current", chosen.mentions.includes(mention));
  box.classList.toggle("found", found.has(mention));
  const errors = chosenList() === "errors" && !box.classList.contains("unfinished") ? mention.errors : [];
  const leading = errorsOf(state.kind, errors).filter((error) => isBadged(error, mention));
  if (leading.length) box.dataset.error = leading.map((error) => BADGES[error.kind]).join(", ");
  else delete box.dataset.error;
}

/** An error is marked once: on the first of its mentions in the response, or else in the key. */
function isBadged({ mentions: [key, response] }, mention) {
  return mention === (response[0] ?? key[0]);
}

function decorateAll() {
  for (const side of shown?.sides ?? []) {
    for (const mention of side.mentions) mention.boxes.forEach((box) => decorate(mention, box));
  }
}

/** Returns the ranges of a template's or a fill's words, which have no boxes. */
function rangesOf({ line }) {
  return line?.runs.flatMap(([start, end]) => text.rangesOf(line.side, start, end)) ?? [];
}

function markWords(style, choices) {
  CSS.highlights?.set(style, new Highlight(...choices.flatMap(rangesOf)));
}

function showChoice(choice) {
  chosen = choice;
  tip.hide();
  document.body.classList.toggle("following", choice.mentions.length > 0);
  byId("following").hidden = !choice.item;
  byId("previous").hidden = byId("next").hidden = !choice.mentions.length;
  byId("status").replaceChildren(...statusOf(choice));
  decorateAll();
  markWords("fill", [choice]);
  list.mark(choice.listed);
}

function statusOf({ mentions: [mention], line }) {
  if (line) return [element("b", "name", line.label), element("span", "", line.runs.length ? "" : " is not in the text")];
  if (!mention) return [];
  const { entity, side } = mention;
  const where = corpus.figures.length ? ` in ${side.name}` : "";
  return [numberTag(entity), nameOf(entity), element("span", "", ` mention ${mention.ordinal} of ${entity.mentions.length}${where}`)];
}

/** Moving along a chain adds nothing to the history. */
function choose(choice) {
  writeAddress(Object.assign(state, NO_CHOICE, choice.address), choice.listed !== chosen.listed);
  showChoice(choice);
}

function centre(node) {
  // scrollIntoView would also scroll a notebook that contains the page.
  frame.scrollTop += node.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 2;
}

function bringIntoView(choice) {
  const box = choice.mentions.length ? text.boxOf(choice.mentions[0]) : undefined;
  const target = box ?? rangesOf(choice)[0];
  if (target) centre(target);
  if (frame.contains(document.activeElement)) box?.firstChild.focus({ preventScroll: true });
}

function goTo(choice) {
  choose(choice);
  bringIntoView(choice);
}

function step(by) {
  const [mention] = chosen.mentions;
  const mentions = mention?.entity.mentions;
  if (mentions) goTo(mentionChoice(mentions.at((mention.ordinal - 1 + by) % mentions.length)));
}

/** Scrolls to the first match while the user types. */
function search() {
  change({ ...NO_CHOICE, find: byId("search").value }, false);
  bringIntoView(matches()[0] ?? NOTHING);
}

/** Chooses the first match, or the next one if a match is already chosen. */
function goToNextMatch(by) {
  const choices = matches();
  const index = choices.findIndex(({ item }) => item === chosen.item);
  if (choices.length) goTo(choices.at(index < 0 ? 0 : (index + by) % choices.length));
}
