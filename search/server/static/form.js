// The form's fields as a search's parameters and back, and the choices that the index gives them.

import { KINDS, byId } from "./elements.js";

export const form = byId("form");
export const FILTERS = ["source", "kind", "language", "version", "codeLanguage"];
const DEFAULT_BUDGET = "1200";
// The slider's stops. Small budgets differ most, so they lie closest.
export const BUDGETS = [100];
for (const [last, step] of [[300, 10], [600, 25], [1200, 50], [2400, 100], [4800, 200]]) {
  while (BUDGETS.at(-1) < last) BUDGETS.push(BUDGETS.at(-1) + step);
}

export function formParameters(cursor = "") {
  const stated = [...new FormData(form), ["cursor", cursor]].flatMap(([name, value]) =>
    name === "alternatives" ? value.split(/\r?\n/).map((line) => [name, line]) : [[name, value]],
  );
  return new URLSearchParams(stated.filter(([name, value]) => value.trim() && !(name === "tokenBudget" && value === DEFAULT_BUDGET)));
}

export function fillForm(stated) {
  form.query.value = stated.get("query") ?? "";
  form.whyNot.value = stated.get("whyNot") ?? "";
  form.alternatives.value = stated.getAll("alternatives").join("\n");
  form.tokenBudget.value = stated.get("tokenBudget") ?? DEFAULT_BUDGET;
  for (const name of FILTERS) {
    const offered = [...form[name].options].slice(1).map((option) => option.value);
    offer(form[name], offered, stated.get(name) ?? "");
  }
  moveSlider();
}

export function showChoices({ name, choices }) {
  byId("platform").textContent = name;
  for (const filter of FILTERS) offer(form[filter], choices[filter], form[filter].value);
}

/** What is chosen stays on offer even if the index lacks it, so that the form shows what was searched. */
function offer(select, values, chosen) {
  const [any, ...others] = select.options;
  const wanted = [...new Set([...values, chosen])].filter(Boolean);
  // An open list would close if its options were replaced.
  if (String(wanted) !== String(others.map((option) => option.value))) {
    select.replaceChildren(any, ...wanted.map((value) => new Option((select.name === "kind" && KINDS[value]) || value, value)));
  }
  select.value = chosen;
  select.closest("label").hidden = values.length < 2 && !chosen && select !== document.activeElement;
}

export function moveSlider() {
  const stop = BUDGETS.findLastIndex((budget) => budget <= Number(form.tokenBudget.value));
  byId("slider").value = Math.max(0, stop);
  byId("slider").ariaValueText = `${form.tokenBudget.value} tokens`;
}

/** With no id, no field is at fault. */
export function blame(id) {
  for (const field of form.elements) field.ariaInvalid = id && field.id === id ? "true" : null;
}
