// What is shown, and how clicks and keys change it.

const BADGES = {
  wrong_span: "span",
  extra_mention: "extra",
  missing_mention: "missing",
  extra_entity: "extra entity",
  missing_entity: "missing entity",
  divided_entity: "divided",
  conflated_entity: "conflated",
};

const byId = (id) => document.getElementById(id);
const chosen = (name) => document.querySelector(`input[name=${name}]:checked`)?.value;
const corpus = JSON.parse(byId("corpus").textContent);
const sources = document.querySelectorAll("script.document");
const list = new List(byId("list"));
const tip = byId("tip");

let shown; // the document
let text; // its TextView
let current; // the mention whose chain is followed
let singledOut = []; // that mention, or all those of the error that was chosen

function openDocument() {
  shown = JSON.parse(sources[byId("document").selectedIndex].textContent);
  shown.sides.forEach(prepareSide);
  for (const error of shown.errors) {
    error.mentions = error.mentions.map((ids, index) => ids.map((id) => shown.sides[index].byId.get(id)));
    for (const mention of error.mentions.flat()) mention.errors.push(error);
  }
  singledOut = [];
  text?.close();
  text = new TextView(byId("text"), shown.sides, decorate);
  byId("text").lang = shown.language ?? "";
  byId("text").parentNode.scrollTop = 0;
  const { mentions, entities } = shown.sides[0];
  byId("size").textContent = `${counted(mentions.length, "mention")} of ${counted(entities.length, "entity", "entities")}`;
  showScores();
  showList();
  follow(undefined);
}

function showScores() {
  if (!corpus) return;
  const metrics = [...document.querySelectorAll("[data-metric]")].map((heading) => heading.dataset.metric);
  for (const [row, { figures }] of [[byId("document-scores"), shown], [byId("corpus-scores"), corpus]]) {
    const values = metrics.map((metric) => figures[metric]?.[byId("measure").value]);
    const cells = values.map((value) => element("td", "", value === undefined ? "–" : (100 * value).toFixed(2)));
    row.replaceChildren(row.firstChild, ...cells);
  }
}

function errorsOf(kind, errors = shown.errors) {
  return errors.filter((error) => !kind || error.kind === kind);
}

function showList() {
  const showsErrors = chosen("list") === "errors";
  byId("search").hidden = showsErrors;
  byId("kinds")?.toggleAttribute("hidden", !showsErrors);
  for (const input of document.getElementsByName("kind")) {
    input.parentNode.querySelector("output").value = errorsOf(input.value).length.toLocaleString("en");
  }
  const leadingTo = (button, mentions) => Object.assign(button, { onclick: () => goTo(...mentions) });
  if (showsErrors) {
    list.show(errorsOf(chosen("kind")), (error) => leadingTo(errorEntry(error), error.mentions.flat()));
    return;
  }
  const wanted = byId("search").value.trim().toLowerCase();
  const isWanted = (entity) => !wanted || entity.mentions.some((each) => textOf(each).toLowerCase().includes(wanted));
  const entities = shown.sides[chosen("list") ?? 0].entities.filter((each) => `${each.number}` === wanted || isWanted(each));
  entities.sort((one, other) => other.mentions.length - one.mentions.length || one.number - other.number);
  list.show(entities, (entity) => leadingTo(entityEntry(entity), [entity.mentions[0]]));
}

/** Bring a box into line with the chain that is followed and the kind of error that is chosen. */
function decorate(mention, box) {
  box.classList.toggle("followed", singledOut.some(({ entity }) => entity.number === mention.entity.number));
  box.classList.toggle("current", singledOut.includes(mention));
  const errors = chosen("list") === "errors" && !box.classList.contains("unfinished") ? mention.errors : [];
  const leading = errorsOf(chosen("kind"), errors).filter((error) => isBadged(error, mention));
  if (leading.length) box.dataset.error = leading.map((error) => BADGES[error.kind]).join(", ");
  else delete box.dataset.error;
}

/** An error is marked once: on the first of its mentions in the response, or else in the key. */
function isBadged({ mentions: [key, response] }, mention) {
  return mention === (response[0] ?? key[0]);
}

function decorateAll() {
  for (const side of shown.sides) {
    for (const mention of side.mentions) mention.boxes.forEach((box) => decorate(mention, box));
  }
}

function follow(mention, ...others) {
  [current, singledOut] = [mention, mention ? [mention, ...others] : []];
  tip.hidden = true;
  document.body.classList.toggle("following", Boolean(mention));
  byId("following").hidden = !mention;
  decorateAll();
  if (!mention) return byId("status").replaceChildren();
  const { entity } = mention;
  const place = `mention ${entity.mentions.indexOf(mention) + 1} of ${entity.mentions.length}`;
  const where = corpus ? ` in the ${mention.side.index ? "response" : "key"}` : "";
  byId("status").replaceChildren(numberTag(entity), element("b", "name", entity.name), ` ${place}${where}`);
}

function goTo(mention, ...others) {
  const box = text.boxOf(mention);
  follow(mention, ...others);
  const frame = byId("text").parentNode;
  // Not scrollIntoView, which would move a notebook around the page as well.
  frame.scrollTop += box.getBoundingClientRect().top - frame.getBoundingClientRect().top - frame.clientHeight / 2;
  if (frame.contains(document.activeElement)) box.firstChild.focus({ preventScroll: true });
}

function step(by) {
  const mentions = current?.entity.mentions;
  if (mentions) goTo(mentions.at((mentions.indexOf(current) + by) % mentions.length));
}

function pointAt({ target }) {
  const box = target.closest(".mention");
  document.querySelector("[aria-describedby=tip]")?.removeAttribute("aria-describedby");
  if (!box) return (tip.hidden = true);
  box.firstChild.setAttribute("aria-describedby", "tip");
  showTip(tip, text.mentionOf.get(box), box);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, [type=search]")) return;
  if (event.target.role === "button" && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    toggle(event.target);
  } else if (event.key === "Tab" && !event.shiftKey && current && list.node.contains(event.target)) {
    // From the list into the text at the place that is shown, not at its top.
    event.preventDefault();
    text.boxOf(current).firstChild.focus();
  } else {
    ({ n: () => step(1), p: () => step(-1), escape: () => follow(undefined) })[event.key.toLowerCase()]?.();
  }
}

function toggle(target) {
  const mention = text.mentionOf.get(target.closest(".mention"));
  follow(mention === current ? undefined : mention);
}

if (sources.length) {
  byId("document").addEventListener("change", openDocument);
  byId("measure")?.addEventListener("change", showScores);
  document.querySelector("aside").addEventListener("input", () => (showList(), decorateAll()));
  byId("text").addEventListener("click", ({ target }) => getSelection().isCollapsed && toggle(target));
  for (const type of ["mouseover", "focusin"]) document.body.addEventListener(type, pointAt);
  byId("text").parentNode.addEventListener("wheel", () => (tip.hidden = true), { passive: true });
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("stop").addEventListener("click", () => follow(undefined));
  document.addEventListener("keydown", onKey);
  openDocument();
}
