// Runs on the page after a rating was counted, never before: until then the draft is needed.
for (const storage of [localStorage, sessionStorage]) {
  storage.removeItem(`draft:${document.currentScript.dataset.form}`);
}
