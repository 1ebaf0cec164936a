// Progress and a draft for the rating form, which also works without this script.
const form = document.querySelector("form.rating");
const questions = [...form.querySelectorAll(".question")];
const confirmation = form.querySelector(".confirm");
const answers = () => [...new FormData(form)].filter(([name]) => /^(q|na|c)\d+$/.test(name));
const isAnswered = (question) =>
  question.querySelector(":checked") || question.querySelector("[type=number]")?.value;

// A typed answer is needed unless "not applicable" is ticked, which markup alone cannot say.
function requireNumbers() {
  for (const question of questions) {
    const number = question.querySelector("[type=number]");
    if (!number) continue;
    number.disabled = Boolean(question.querySelector(":checked"));
    number.required = true;
  }
}

function showProgress() {
  requireNumbers();
  const bar = form.querySelector(".rating-progress");
  const done = questions.filter(isAnswered).length;
  bar.hidden = false;
  bar.firstElementChild.value = done;
  bar.lastElementChild.textContent = `${done} / ${questions.length}`;
}

// The draft is encrypted with a key that only this rater's form carries, so the next user of
// the browser can read nothing. Browsers encrypt only on https; elsewhere it dies with the tab.
async function draftStore(name, draftKey) {
  if (!crypto.subtle) {
    // Several named raters share one form's address.
    const owner = draftKey.slice(0, 16);
    return {
      read: async () => sessionStorage.getItem(name)?.match(`^${owner}([^]*)`)?.[1] ?? null,
      write: async (text) => sessionStorage.setItem(name, owner + text),
    };
  }
  const secret = new TextEncoder().encode(draftKey.slice(32));
  const key = await crypto.subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"]);
  return {
    async read() {
      const bytes = Uint8Array.from(JSON.parse(localStorage.getItem(name)) ?? []);
      if (!bytes.length) return null;
      const cipher = { name: "AES-GCM", iv: bytes.slice(0, 12) };
      return new TextDecoder().decode(await crypto.subtle.decrypt(cipher, key, bytes.slice(12)));
    },
    async write(text) {
      const cipher = { name: "AES-GCM", iv: crypto.getRandomValues(new Uint8Array(12)) };
      const sealed = await crypto.subtle.encrypt(cipher, key, new TextEncoder().encode(text));
      localStorage.setItem(name, JSON.stringify([...cipher.iv, ...new Uint8Array(sealed)]));
    },
  };
}

async function keepDraft() {
  const store = await draftStore(`draft:${location.pathname}`, form.dataset.draft);
  const save = () => store.write(JSON.stringify(answers()));
  form.addEventListener("input", save);
  if ("filled" in form.dataset) return save();
  for (const [name, value] of JSON.parse(await store.read().catch(() => null)) ?? []) {
    const field = form.elements[name];
    if (field?.type === "checkbox") field.checked = true;
    else if (field && !field.value) field.value = value;
  }
  showProgress();
}

form.addEventListener("input", showProgress);
// On a phone the confirmation opens below the edge of the screen.
confirmation.addEventListener("toggle", () => confirmation.scrollIntoView({ block: "center" }));
confirmation.querySelector("summary").addEventListener("click", (event) => {
  if (!form.reportValidity()) event.preventDefault();
});
// Enter in a question must not skip the confirmation.
form.addEventListener("submit", (event) => {
  if (!confirmation.open) {
    event.preventDefault();
    confirmation.open = true;
    confirmation.querySelector("button").focus();
  }
});
// Drops the posted answers from the browser's history.
history.replaceState(null, "", location.href);
showProgress();
if (form.dataset.draft) keepDraft();
