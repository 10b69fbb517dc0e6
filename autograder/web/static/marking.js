// The marking form. It is sent from here so that a failure leaves the page, and what was typed.

const RENEW_HOLD_MS = 45_000;
const IDLE_MS = 10 * 60_000; // After this long untouched, a page lets its answer go.
const COMMENTS_SHOWN = 4;
let lastActive = Date.now();
let previewTimer;

const marking = () => one("#marking");
const draftKey = () => `${marking().dataset.hold} ${marking().version.value}`;
const editable = () => all("#marking :is(input:not([type=hidden]), textarea)");
const nameOf = (field) => (field.type === "checkbox" ? `${field.name} ${field.value}` : field.name);
const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");

function post(address, form = marking(), button = null) {
  return fetch(address, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
}

function begin() {
  if (!marking()) return;
  history.replaceState(null, "", "typed" in marking().dataset ? marking().action : location.href);
  for (const details of all("details[data-remember]")) {
    details.open = JSON.parse(localStorage.getItem(details.id)) ?? details.open;
  }
  const draft = JSON.parse(sessionStorage.getItem(draftKey()));
  if (draft && !("typed" in marking().dataset)) {
    for (const field of editable()) field[stateOf(field)] = draft[nameOf(field)] ?? field[stateOf(field)];
    preview();
  }
  showScore();
  if (!("held" in marking().dataset)) hold();
}

// Only a preview: the server works out the score that counts.
function showScore() {
  const { points, start } = marking().dataset;
  const ticked = all(".items :checked").map((box) => Number(box.dataset.points));
  const typed = one("#points").value.trim().replace(",", ".").replace("−", "-");
  const sum = ticked.reduce((a, b) => a + b, Number(start) + Number(typed));
  const score = one(".items") ? Math.min(Math.max(sum, 0), points) : sum;
  const isGiven = (ticked.length || typed) && !Number.isNaN(score);
  one("#score").value = isGiven ? Number(score.toFixed(2)) : "–";
}

async function hold() {
  const form = marking();
  if (!form || Date.now() - lastActive > IDLE_MS) return;
  const reply = await post(form.dataset.hold).then((response) => response.json()).catch(() => null);
  if (!reply || form !== marking()) return;
  one("#held").hidden = !reply.other;
  one("#held b").textContent = reply.other;
}

function preview() {
  const [form, comment] = [marking(), one("#comment")];
  if (!comment) return;
  const words = comment.value.split("\n").at(-1).toLowerCase().split(" ");
  const earlier = all("#earlier button");
  const fitting = earlier.filter((each) => words.every((word) => each.value.toLowerCase().includes(word)));
  for (const each of earlier) each.hidden = !fitting.slice(0, COMMENTS_SHOWN).includes(each);
  clearTimeout(previewTimer);
  previewTimer = setTimeout(async () => {
    const text = comment.value;
    const response = await post(form.dataset.preview, form).catch(() => null);
    const html = response?.ok && (await response.text());
    if (form !== marking() || text !== comment.value) return;
    one("#preview").hidden = !html;
    one("#preview").innerHTML = html || "";
  }, 150);
}

function complain(text) {
  Object.assign(one("#problem"), { hidden: false, textContent: text });
}

async function send(form, button) {
  const address = button.hasAttribute("formaction") ? button.formAction : form.action;
  const response = await post(address, form, button);
  const page = parsed(await response.text());
  if (!response.redirected && !page.querySelector("#marking")) {
    const cause = page.querySelector("#cause")?.textContent ?? `The server said ${response.status}.`;
    return complain(`Not saved. ${cause}`);
  }
  if (response.redirected) {
    if (button.id === "save") sessionStorage.removeItem(draftKey());
    history.pushState(null, "", response.url);
    scrollTo(0, 0);
  }
  document.title = page.title;
  document.body.replaceWith(page.body);
  (one("main [autofocus]") ?? one("main")).focus({ preventScroll: true });
  begin();
}

on("submit", "#marking", async (event, form) => {
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(() =>
    complain("The server did not answer, so this may not be saved. It is all still here: try again."),
  );
  form.ariaBusy = null;
});

on("input", "#marking", ({ target }) => {
  if (target.name === "item" && target.checked) {
    for (const box of all(".items input")) {
      if ((box.value === "none") !== (target.value === "none")) box.checked = false;
    }
  }
  if (target.id === "comment") preview();
  showScore();
  const draft = editable().map((field) => [nameOf(field), field[stateOf(field)]]);
  sessionStorage.setItem(draftKey(), JSON.stringify(Object.fromEntries(draft)));
});

// An earlier comment takes the place of the line by which it was looked up.
on("click", "#earlier button", (event, button) => {
  const comment = one("#comment");
  comment.value = [...comment.value.split("\n").slice(0, -1), button.value, ""].join("\n");
  comment.dispatchEvent(new Event("input", { bubbles: true }));
  one("#save").focus();
});

on("click", "summary", (event, summary) => {
  const details = summary.parentElement;
  if ("remember" in details.dataset) localStorage.setItem(details.id, !details.open);
  if (details.id === "new-item" && !details.open) {
    event.preventDefault();
    details.open = true;
    details.querySelector("input").focus();
  }
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!marking() || one("#viewer").open || event.isComposing) return;
  if (key === "Enter" && event.repeat && !target.matches("textarea")) return event.preventDefault();
  const isCommand = event.ctrlKey || event.metaKey;
  if (key === "Enter" && (isCommand || !target.matches("a, button, summary, textarea"))) {
    event.preventDefault();
    marking().requestSubmit(target.closest("#new-item")?.querySelector("button") ?? one("#save"));
  } else if (/^[\d.]$/.test(key) && !isCommand && !isTyping(target) && !one(".items")) {
    one("#points").select();
    one("#points").focus(); // With no rubric, digits are the score.
  }
});

for (const type of ["keydown", "pointermove", "scroll"]) {
  addEventListener(type, () => (lastActive = Date.now()), { passive: true });
}
addEventListener("popstate", () => location.hash || location.reload());
setInterval(hold, RENEW_HOLD_MS);
begin();
