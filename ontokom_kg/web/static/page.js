// Keys for the buttons that the page already has, and the lookups for a target that was not suggested.
const $ = (selector) => document.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const DOUBLE_CLICK = 500; // milliseconds
const YEAR = 365 * 86400;
let lookup = Promise.resolve();
let listed = null; // the text whose hits are on the screen
let sent = false;
let isStepping = false;

// Fills the list under the search. Lookups take turns, so that an old answer never replaces a newer one.
function list(url, parameters, text = null) {
  const isWanted = () => text === null || text === $("#search").value;
  const fetched = async () => {
    if (!isWanted()) return;
    const reply = text?.trim() !== "" && (await fetch(`${url}?${new URLSearchParams(parameters)}`));
    if (reply && !reply.ok) throw new Error(await reply.text());
    $("#found").innerHTML = reply ? await reply.text() : ""; // the server has escaped it
    listed = text;
  };
  lookup = lookup.then(fetched).catch((error) => ($("#found").textContent = `The lookup failed: ${error.message}`));
  return lookup;
}

function search() {
  const text = $("#search").value;
  listed = null;
  list($(".review").dataset.search, { like: $("#like").value, q: text }, text);
}

// Enter takes the first hit if the reviewer has seen it or has named it, and never any other.
async function takeFirstHit() {
  const wasSeen = listed === $("#search").value;
  await lookup;
  const first = $("#found [name=choice]");
  if (wasSeen || first?.matches("[data-exact]")) first?.click();
  first?.focus();
}

async function step(row, to) {
  isStepping = true;
  await list($(".review").dataset.step, { like: row.querySelector("[name=choice]").value, to });
  ($("#found [name=choice]") ?? $("#search")).focus();
  isStepping = false;
}

function arrowKey(event) {
  const isInList = event.target.closest(".search, #found");
  const stops = isInList ? [$("#search"), ...$$("#found [name=choice]")] : $$(".options [name=choice]");
  const row = event.target.closest(".row");
  const place = stops.indexOf(row ? row.querySelector("[name=choice]") : event.target);
  if (event.key === "ArrowDown") stops[place + 1]?.focus();
  else if (event.key === "ArrowUp") stops[place - 1]?.focus();
  else (row ?? $(".options .row"))?.querySelector(`[data-to=${event.key === "ArrowLeft" ? "up" : "down"}]`)?.click();
}

function openChildren(from) {
  const children = (from.closest(".options .row") ?? $(".options .row"))?.querySelector("details");
  if (!children) return;
  children.open = true;
  children.querySelector("input:enabled")?.focus();
}

// The focus follows, or Enter would also accept the suggestion that it was on.
function tick(box) {
  box.click();
  box.focus();
}

// Among a suggestion's children, Enter means that suggestion and not the first.
function accept(from) {
  const isAmongChildren = from.name === "child" && !$(".options [name=ticked]:checked");
  (isAmongChildren ? from.closest(".row").querySelector("[name=choice]") : $("#accept")).click();
}

// Each of these says whether it has used the key.
function fieldKey(event) {
  const { key, target } = event;
  if (key === "Escape" || (key === "Enter" && target.id === "reviewer")) target.blur();
  else if (key === "Enter" && target.id === "search") takeFirstHit();
  else if (key === "Enter" && target.id === "like") $("#search").focus();
  else if (key === "ArrowDown" && target.id === "search") arrowKey(event);
  else return key === "Enter" && target.name === "concept"; // it would press the first of the named queries
  return true;
}

function pageKey(event) {
  const { key, target } = event;
  // By position, since Shift and other keyboard layouts change what a number key types.
  // Without Num Lock, those of the number pad are End, Page Down and so on.
  const digit = key.length > 1 && event.code.startsWith("Numpad") ? null : event.code.match(/^(?:Digit|Numpad)(\d)$/);
  const number = $(`[data-number="${digit?.[1]}"]`);
  const keyed = $(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  const isReview = Boolean($(".review"));
  if (isReview && key.startsWith("Arrow")) arrowKey(event);
  else if (event.repeat) return key === "Enter"; // a key that is held down must not decide on concept after concept
  else if (keyed?.matches("input, select")) keyed.focus();
  else if (number && event.shiftKey) tick(number.parentNode.querySelector("[name=ticked]"));
  else if (isReview && key === "Enter" && !target.matches("a, button, summary")) accept(target);
  else if (isReview && key === "Escape") $("#found").replaceChildren(), target.blur();
  else if (isReview && key.toLowerCase() === "i") openChildren(target);
  else if (number || keyed) (number || keyed).click();
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return; // this Enter ends a word, as in Japanese
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return $("#run")?.click();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (isStepping) return event.preventDefault(); // Enter would accept what the reviewer has just left
  const isField = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isField ? fieldKey(event) : pageKey(event)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.to) return step(button.closest(".row"), button.dataset.to);
  if (!event.detail || button?.form?.method !== "post") return; // a key's click has no detail
  // The second half of a double click would land on the next concept.
  if (event.detail > 1 || Date.now() - sessionStorage.clicked < DOUBLE_CLICK) event.preventDefault();
  sessionStorage.clicked = Date.now();
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "search" || target.id === "like") search();
  if (target.id === "reviewer") {
    document.cookie = `ontokom_reviewer=${encodeURIComponent(target.value)}; max-age=${YEAR}; path=/; samesite=lax`;
  }
  if (target.name === "child" && target.checked) target.closest(".row").querySelector("[name=ticked]").checked = true;
  if ("all" in target.dataset) for (const box of $$(":enabled", target.closest("table"))) box.checked = target.checked;
  if ($("#count")) $("#count").textContent = $$("[name=ticked]:checked").length.toLocaleString("en");
});

document.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = !("stays" in event.target.dataset); // a download loads no new page
});

window.addEventListener("pageshow", () => (sent = false));
