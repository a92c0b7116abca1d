// Runs the searches. The address holds the search; the token stays in its field.

import { removeAnswer, showAnswer } from "./answer.js";
import { Refusal, forgetRateLimit, get, refusalFor, waitMs } from "./calls.js";
import { KINDS, byId, element, figure } from "./elements.js";
import { BUDGETS, FILTERS, blame, fillForm, form, formParameters, moveSlider, showChoices } from "./form.js";

// A moving budget is searched once it rests, and meanwhile at most once a second.
const REST_MS = 250;
const LONGEST_LAG_MS = 1000;
// A quicker answer needs no word of waiting.
const SLOW_MS = 400;

let searched = new URLSearchParams();
let latestSearch = 0;
let timer = 0;
let movingSince = 0;
// Whether the address's page is still owed, because its call failed or the token has changed.
let isOwed = false;

function showStatus(message, isRefusal = false) {
  byId("status").textContent = message;
  byId("status").className = isRefusal ? "refused" : "";
}

/** Drops what is shown, and what is on its way. */
function clear() {
  latestSearch++;
  movingSince = 0;
  clearTimeout(timer);
  blank();
}

function blank() {
  removeAnswer();
  byId("examples").hidden = byId("pages").hidden = true;
  byId("results").ariaBusy = false;
  showStatus("");
  blame("");
}

function showExamples({ examples, counts }) {
  const groups = Object.entries(counts).map(([kind, count]) => {
    const label = `${KINDS[kind]}${kind === "resource" ? " section" : ""}s: ${figure(count)}`;
    return element("div", "", element("h3", "", label), ...examples[kind].map(example));
  });
  const heading = groups.length ? `Try one from ${form.source.value || "this index"}` : "Nothing in this index passes these filters";
  byId("examples").replaceChildren(element("h2", "", heading), ...groups);
  byId("examples").hidden = false;
}

function example(query) {
  const button = element("button", "", query);
  button.addEventListener("click", () => {
    form.query.value = query;
    form.query.focus();
    go();
  });
  return button;
}

/** A button with nowhere to go is only marked so: a disabled one would lose the focus. */
function showPages(label, previous, next) {
  byId("page").textContent = label;
  byId("previous").textContent = label ? "Previous results" : "First results";
  for (const [id, cursor] of Object.entries({ previous, next })) {
    byId(id).ariaDisabled = cursor === null;
    byId(id).value = cursor ?? "";
  }
  byId("pages").hidden = previous === null && next === null;
}

function show(reply) {
  showChoices(reply);
  if (reply.examples) {
    if (searched.has("whyNot")) showStatus("Type the question that should find that page.");
    return showExamples(reply);
  }
  showAnswer(reply);
  showStatus(`${figure(reply.tokens)} of ${figure(reply.budget)} tokens${reply.page > 1 ? `, page ${reply.page}` : ""}`);
  showPages(`Page ${reply.page}`, reply.page > 1 ? reply.previous : null, reply.cursor || null);
}

function showFailure(error) {
  const refusal = error instanceof Refusal ? error : new Refusal("The server's answer cannot be read. Try again shortly.");
  showStatus(refusal.message, true);
  blame(refusal.field);
  isOwed = !refusal.code.endsWith("_cursor");
  if (searched.has("cursor") && refusal.field !== "token") showPages("", "", null);
  // Unless the budget has moved meanwhile, and its search is due.
  if (waitMs() && !movingSince) timer = setTimeout(() => search(searched), waitMs() + 100);
}

/** If what had the focus is gone afterwards, the keyboard goes on from the top of the results. */
function replaceResults(fill) {
  const focused = document.activeElement;
  blank();
  fill();
  if (focused !== document.body && !focused.checkVisibility()) byId("results").focus({ preventScroll: true });
}

async function search(parameters) {
  const thisSearch = ++latestSearch;
  // A slow answer must not replace that of a later search.
  const isLatest = () => thisSearch === latestSearch;
  searched = parameters;
  isOwed = false;
  clearTimeout(timer);
  byId("results").ariaBusy = true;
  const slow = setTimeout(() => isLatest() && showStatus("Waiting for the server…"), SLOW_MS);
  try {
    if (form.tokenBudget.validity.badInput) throw refusalFor("invalid_budget");
    const { text } = await get(parameters.has("query") ? "playground/search" : "playground/index", parameters);
    if (isLatest()) replaceResults(() => show(JSON.parse(text)));
  } catch (error) {
    if (isLatest()) replaceResults(() => showFailure(error));
  } finally {
    clearTimeout(slow);
  }
}

/** A run of changes to the budget is one step for Back. */
function go({ cursor, isBudget = false } = {}) {
  const parameters = formParameters(cursor);
  const address = location.pathname + (parameters.size ? `?${parameters}` : "");
  if (address !== location.pathname + location.search) {
    history[isBudget && history.state?.isBudget ? "replaceState" : "pushState"]({ isBudget }, "", address);
  }
  movingSince = 0;
  search(parameters);
}

/** Stays on the same page of results, if the form still asks for the same ones. */
function goAgain() {
  const asked = (parameters) => String([...parameters].filter(([name]) => name !== "cursor" && name !== "whyNot"));
  go({ cursor: (asked(formParameters()) === asked(searched) && searched.get("cursor")) || "" });
}

function followAddress() {
  const stated = new URLSearchParams(location.search);
  fillForm(stated);
  replaceResults(clear);
  search(formParameters(stated.get("cursor") ?? ""));
}

function followBudget() {
  moveSlider();
  clearTimeout(timer);
  // Half a number, on its way to 1500, is not worth a refusal.
  if (!form.tokenBudget.validity.valid || !form.tokenBudget.value) return;
  movingSince ||= Date.now();
  timer = setTimeout(() => go({ isBudget: true }), Math.min(REST_MS, movingSince + LONGEST_LAG_MS - Date.now()));
}

function showView(isExact) {
  byId("exact").hidden = byId("show-excerpts").ariaPressed = !isExact;
  byId("rendered").hidden = byId("show-exact").ariaPressed = isExact;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isOwed) goAgain();
  else go();
});
form.query.addEventListener("input", () => {
  clear();
  if (!form.query.value) search(formParameters());
});
form.alternatives.addEventListener("input", () => form.query.value && clear());
for (const name of [...FILTERS, "alternatives"]) form[name].addEventListener("change", () => go());
form.tokenBudget.addEventListener("input", followBudget);
form.tokenBudget.addEventListener("change", () => form.tokenBudget.validity.valid || go({ isBudget: true }));
byId("slider").max = BUDGETS.length - 1;
byId("slider").addEventListener("input", () => {
  form.tokenBudget.value = BUDGETS[byId("slider").value];
  followBudget();
});
byId("token").addEventListener("input", () => {
  forgetRateLimit();
  clear();
  isOwed = true;
});
form.whyNot.addEventListener("input", () => byId("verdict").replaceChildren());
for (const field of [byId("token"), form.whyNot]) {
  const apply = () => (goAgain(), byId("summary").scrollIntoView({ block: "nearest" }));
  field.addEventListener("paste", () => setTimeout(apply));
  field.addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), apply()));
}
for (const button of [byId("previous"), byId("next")]) {
  button.addEventListener("click", () => {
    if (button.ariaDisabled === "true") return;
    go({ cursor: button.value });
    scrollTo(0, 0);
  });
}
byId("show-excerpts").addEventListener("click", () => showView(false));
byId("show-exact").addEventListener("click", () => showView(true));
addEventListener("popstate", followAddress);
// A browser may keep the whole page for Back, with an answer that the server would no longer give.
addEventListener("pagehide", clear);
addEventListener("pageshow", (event) => event.persisted && followAddress());
followAddress();
