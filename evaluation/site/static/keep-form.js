// For a form that htmx sends again at each step. Whatever goes wrong, the page keeps what was typed.
const form = document.querySelector("form[data-keep]");
const trouble = document.getElementById("trouble");
let unsaved = false;
let outdated = false; // a choice has changed since the request that is under way was sent

function report(failed) {
  trouble.hidden = !failed;
  if (failed) trouble.scrollIntoView({ block: "center" });
}

function showWorking(isWorking) {
  for (const sign of form.querySelectorAll("#working, [data-working]")) sign.hidden = !isWorking;
}

function isWorthSending({ type, target }) {
  if (type !== "change") return true;
  if (form.querySelector("[type=file]")?.files.length === 0) return false;
  return target.matches("#file, #sheet") || !document.getElementById("large-file");
}

form.addEventListener("input", () => { unsaved = true; });
window.addEventListener("beforeunload", (event) => {
  if (unsaved && form.dataset.keep === "warn") event.preventDefault();
});

form.addEventListener("htmx:confirm", (event) => {
  const cause = event.detail.triggeringEvent;
  if (!isWorthSending(cause)) event.preventDefault();
  else outdated ||= cause.target.matches("[hx-sync*=queue] #steps *");
});
form.addEventListener("htmx:configRequest", ({ detail }) => {
  // Signing in again, in another tab, changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  if (token) detail.parameters.csrfmiddlewaretoken = token[1];
});
form.addEventListener("htmx:beforeRequest", () => {
  unsaved = true;
  outdated = false;
  showWorking(true);
});
form.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr } = event.detail;
  const failed = xhr.status !== 200 || new URL(xhr.responseURL).pathname !== location.pathname;
  showWorking(false);
  if (xhr.getResponseHeader("HX-Redirect")) unsaved = false;
  if (failed) event.preventDefault();
  report(failed);
});
// An outdated reply would undo the change, whose own request is next.
form.addEventListener("htmx:beforeSwap", (event) => {
  if (outdated) event.preventDefault();
});
form.addEventListener("htmx:afterSettle", () => {
  form.querySelector("#steps > [role=alert]")?.scrollIntoView({ block: "nearest" });
});
form.addEventListener("htmx:sendError", () => {
  showWorking(false);
  report(true);
});
