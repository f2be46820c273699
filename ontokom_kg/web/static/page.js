// Keys for the buttons that the page already has, and the search for another parent.
const $ = (selector) => document.querySelector(selector);
const search = $("#search");
const found = $("#found");
let searching = Promise.resolve();
let sent = false;

function lookUp() {
  const text = search.value;
  searching = (async () => {
    const reply = text.trim() && (await fetch(`${search.dataset.url}&q=${encodeURIComponent(text)}`));
    const html = reply && reply.ok ? await reply.text() : "";
    if (text === search.value) found.innerHTML = html; // the server has escaped it
  })();
}

function searchKey(event) {
  const stops = [search, ...found.querySelectorAll("button:enabled")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) stops[stops.indexOf(event.target) + step]?.focus();
  else if (event.key === "Escape") event.target.blur();
  else if (event.key === "Enter" && event.target === search) searching.then(() => $("#found button:enabled")?.click());
  else return;
  event.preventDefault();
}

function pageKey(event) {
  // By position, since Shift and other keyboard layouts change what a number key types.
  const number = $(`[data-number="${event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1]}"]`);
  const keyed = $(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (event.key === "/" && (search || keyed)) (search || keyed).focus();
  else if (number && event.shiftKey) number.parentNode.querySelector("[type=checkbox]").click();
  else if (event.key === "Enter" && $("#accept") && !event.target.matches("a, button")) $("#accept").click();
  else if (number || keyed) (number || keyed).click();
  else return;
  event.preventDefault();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) return $("#run")?.click();
  if (event.key === "Enter" && event.target.name === "concept") return event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (search && (event.target === search || found.contains(event.target))) searchKey(event);
  // A key that is held down must not decide on concept after concept.
  else if (!event.repeat && !event.target.matches("textarea, input:not([type=checkbox])")) pageKey(event);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (sent || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  sent = true;
  if (!form.matches(".review")) return;
  // Choosing a parent replaces the asserted ones, which came ticked; Enter with no tick takes the first.
  if (event.submitter.name === "parent") for (const box of form.querySelectorAll("[checked]")) box.checked = false;
  if (event.submitter.id === "accept" && !$("[name=ticked]:checked")) ($("[name=ticked]:enabled") || {}).checked = true;
});

window.addEventListener("pageshow", () => (sent = false));
search?.addEventListener("input", lookUp);
