// The form, the address and the calls. The address holds the search; the token stays in its field.

import { KINDS, byId, figure, showAnswer } from "./answer.js";
import { element } from "./excerpt-text.js";

const FILTERS = { source: "sources", kind: "kinds", language: "languages", version: "versions", codeLanguage: "codeLanguages" };
const DEFAULT_BUDGET = "1200";
// The slider's stops. Small budgets differ most, so they lie closest.
const BUDGETS = [100];
for (const [last, step] of [[300, 10], [600, 25], [1200, 50], [2400, 100], [4800, 200]]) {
  while (BUDGETS.at(-1) < last) BUDGETS.push(BUDGETS.at(-1) + step);
}
// A moving budget is searched once it rests, and meanwhile at most once a second.
const REST_MS = 250;
const LONGEST_LAG_MS = 1000;

const form = byId("form");
const answers = new Map();
let index = null;
let latestSearch = 0;
let timer = 0;
let movingSince = 0;
let refusedUntil = 0;

class Refusal extends Error {}

async function get(path, parameters = {}) {
  // A caller that insists after a 429 gets frozen.
  const wait = Math.ceil((refusedUntil - Date.now()) / 1000);
  if (wait > 0) throw new Refusal(`Over the rate limit. Wait ${wait} seconds.`);
  const token = byId("token").value.trim();
  if (/[^ -~]/.test(token)) throw new Refusal("The token holds a character that no token has. Paste it again.");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, { headers }).catch(() => {
    throw new Refusal("The server cannot be reached. Check that it is running, then search again.");
  });
  if (response.ok) return response;
  if (response.headers.has("WWW-Authenticate")) byId("token-field").hidden = false;
  if (response.status === 429) refusedUntil = Date.now() + 1000 * (Number(response.headers.get("Retry-After")) || 0);
  const problem = await response.json().catch(() => null);
  if (problem?.code === "missing_token") throw new Refusal("This server needs a token. Paste one into Access token.");
  throw new Refusal(problem?.code ? problem.detail : `The server answered with status ${response.status}. Try again shortly.`);
}

async function read(url, source, cursor) {
  const response = await get("v1/documentation_read", { url, source: source ?? form.source.value, cursor });
  const header = (name) => response.headers.get(`Docbudget-${name}`);
  return { text: await response.text(), tokens: Number(header("Tokens")), cursor: header("Next-Cursor") };
}

function formParameters(cursor = "") {
  const stated = [...new FormData(form), ["cursor", cursor]];
  return new URLSearchParams(stated.filter(([name, value]) => value.trim() && !(name === "tokenBudget" && value === DEFAULT_BUDGET)));
}

function offer(select, value) {
  if (![...select.options].some((option) => option.value === value)) {
    select.add(new Option((select.name === "kind" && KINDS[value]) || value, value));
  }
}

function moveSlider() {
  const stop = BUDGETS.findLastIndex((budget) => budget <= Number(form.tokenBudget.value));
  byId("slider").value = Math.max(0, stop);
  byId("slider").ariaValueText = `${form.tokenBudget.value} tokens`;
}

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
  for (const id of ["excerpts", "more", "exact", "notice", "hint", "legend"]) byId(id).replaceChildren();
  byId("answer").hidden = byId("views").hidden = true;
  byId("results").ariaBusy = false;
  byId("examples").hidden = !index || Boolean(form.query.value.trim());
  showStatus("");
}

function showIndex() {
  byId("platform").textContent = index.name;
  for (const [name, listed] of Object.entries(FILTERS)) {
    for (const value of index[listed]) offer(form[name], value);
    form[name].closest("label").hidden = index[listed].length < 2 && !form[name].value;
  }
  const groups = Object.entries(index.examples).filter(([, queries]) => queries.length);
  byId("examples").replaceChildren(
    element("h2", "", "Try one from this index"),
    ...groups.map(([kind, queries]) => {
      const label = `${KINDS[kind]}${kind === "resource" ? " section" : ""}s: ${figure(index.counts[kind])}`;
      return element("div", "", element("h3", "", label), ...queries.map(example));
    }),
  );
}

function example(query) {
  const button = element("button", "", query);
  button.addEventListener("click", () => {
    form.query.value = query;
    form.requestSubmit();
  });
  return button;
}

async function search(parameters) {
  const thisSearch = ++latestSearch;
  const key = String(parameters);
  clearTimeout(timer);
  byId("results").ariaBusy = true;
  try {
    index ??= await (await get("playground/index")).json();
    showIndex();
    const isAsked = parameters.has("query");
    const answer = isAsked && (answers.get(key) ?? (await (await get("playground/search", parameters)).json()));
    // A slow answer must not replace that of a later search.
    if (thisSearch !== latestSearch) return;
    blank();
    if (!answer) return;
    answers.set(key, answer);
    showAnswer(answer, read);
    showStatus(`${figure(answer.tokens)} of ${figure(answer.budget)} tokens${parameters.has("cursor") ? ", further results" : ""}`);
    byId("next").value = answer.cursor;
    byId("answer").hidden = byId("views").hidden = false;
  } catch (error) {
    if (thisSearch !== latestSearch) return;
    blank();
    showStatus(error instanceof Refusal ? error.message : "The server's answer cannot be read. Try again shortly.", true);
    // Unless the budget has moved meanwhile, and its search is due.
    if (refusedUntil > Date.now() && !movingSince) timer = setTimeout(() => search(parameters), refusedUntil - Date.now() + 100);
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

function followAddress() {
  const stated = new URLSearchParams(location.search);
  form.query.value = stated.get("query") ?? "";
  form.tokenBudget.value = stated.get("tokenBudget") ?? DEFAULT_BUDGET;
  for (const name of Object.keys(FILTERS)) {
    offer(form[name], stated.get(name) ?? "");
    form[name].value = stated.get(name) ?? "";
  }
  moveSlider();
  clear();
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
  answers.clear();
  go();
});
form.query.addEventListener("input", clear);
for (const name of Object.keys(FILTERS)) form[name].addEventListener("change", () => go());
form.tokenBudget.addEventListener("input", followBudget);
form.tokenBudget.addEventListener("change", () => form.tokenBudget.validity.valid || go({ isBudget: true }));
byId("slider").max = BUDGETS.length - 1;
byId("slider").addEventListener("input", () => {
  form.tokenBudget.value = BUDGETS[byId("slider").value];
  followBudget();
});
byId("token").addEventListener("input", () => {
  answers.clear();
  refusedUntil = 0;
  clear();
});
byId("token").addEventListener("paste", () => setTimeout(go));
byId("next").addEventListener("click", () => {
  go({ cursor: byId("next").value });
  scrollTo(0, 0);
});
byId("show-excerpts").addEventListener("click", () => showView(false));
byId("show-exact").addEventListener("click", () => showView(true));
addEventListener("popstate", followAddress);
followAddress();
