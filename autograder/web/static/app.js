"use strict";
// What every page has. They all work without it, by mouse and with full reloads.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const isTyping = (element) => element.matches("textarea, input:not([type])");

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(event, element);
  });
}

// A key stands for a click on the element that names it, or for entering that field.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (one("form[aria-busy]")) return; // The page is about to be replaced.
  if (one("#viewer").open) {
    if (event.key === "w") one("#viewer").close();
    return;
  }
  if (isTyping(event.target)) {
    if (event.key === "Escape") one("main").focus({ preventScroll: true });
    return;
  }
  // Some keyboards have their digits under Shift.
  const key = event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
  const target = one(`[data-key="${CSS.escape(key)}"]`);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input, textarea")) target.focus();
  if (!isTyping(target)) target.click();
});

on("click", "a[data-view]", async (event, link) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const content = one("#viewer .content");
  try {
    const page = parsed(await (await fetch(link.href)).text());
    content.replaceChildren(...page.querySelector("main").childNodes);
  } catch {
    content.textContent = "The server did not answer.";
  }
  one("#viewer").showModal();
  content.scrollTop = 0;
  content.querySelector(".current")?.scrollIntoView({ block: "center" });
});

on("submit", "form", (event, form) => {
  const text = event.submitter?.dataset.busy;
  if (!text) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  event.submitter.textContent = text;
});

for (const place of all("[data-include]")) {
  fetch(place.dataset.include).then(async (response) => {
    const html = await response.text();
    if (response.ok) place.innerHTML = html;
    else place.querySelector("a").textContent = parsed(html).querySelector("#cause").textContent;
  });
}
