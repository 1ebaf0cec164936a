// For a form that htmx sends again at each step. Whatever goes wrong, the page keeps what was typed.
const form = document.querySelector("form[data-keep]");
const trouble = document.getElementById("trouble");
const working = document.getElementById("working");
let unsaved = false;

function report(failed) {
  trouble.hidden = !failed;
  if (failed) trouble.scrollIntoView({ block: "center" });
}

form.addEventListener("input", () => { unsaved = true; });
window.addEventListener("beforeunload", (event) => {
  if (unsaved && form.dataset.keep === "warn") event.preventDefault();
});

form.addEventListener("htmx:configRequest", ({ detail }) => {
  // Signing in again, in another tab, changes the token.
  const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/);
  if (token) detail.parameters.csrfmiddlewaretoken = token[1];
});
form.addEventListener("htmx:beforeRequest", () => {
  unsaved = true;
  if (working) working.hidden = false;
});
form.addEventListener("htmx:beforeOnLoad", (event) => {
  const { xhr } = event.detail;
  const failed = xhr.status !== 200 || new URL(xhr.responseURL).pathname !== location.pathname;
  if (working) working.hidden = true;
  if (xhr.getResponseHeader("HX-Redirect")) unsaved = false;
  if (failed) event.preventDefault();
  report(failed);
});
form.addEventListener("htmx:sendError", () => {
  if (working) working.hidden = true;
  report(true);
});
