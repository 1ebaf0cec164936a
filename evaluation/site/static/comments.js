// The comment queue by keyboard. Without this script its forms still work, a page at a time.
(() => {
  const queue = document.querySelector(".queue");
  if (!queue) return;
  const items = [...queue.children];
  let saving = Promise.resolve();

  async function save(item, form, body) {
    const status = item.querySelector("[role=status]");
    let reply;
    try {
      // Not form.action: the buttons of that name hide it.
      const address = form.getAttribute("action");
      const headers = { Accept: "application/json" };
      reply = await (await fetch(address, { method: "POST", body, headers })).json();
    } catch {
      reply = { error: queue.dataset.failed };
    }
    item.querySelector("[role=alert]").textContent = reply.error;
    if (reply.error) return false; // an earlier decision still stands
    status.textContent = reply.state;
    status.className = "badge success";
    item.classList.add("decided");
    item.querySelector("[data-text]").textContent = reply.text;
    if (items.every((each) => each.classList.contains("decided"))) location.reload();
    return true;
  }

  queue.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const item = form.closest("li");
    const body = new FormData(form, event.submitter);
    const moveOn = () => {
      item.querySelector("details").open = false;
      (item.nextElementSibling || item).focus();
    };
    // A redaction may be refused, so it waits. A failure never moves the focus, or the next key
    // would land on the wrong comment.
    const waits = body.get("action") === "redact";
    if (!waits) moveOn();
    // One at a time, so that a change of mind is stored last.
    saving = saving.then(async () => (await save(item, form, body)) && waits && moveOn());
  });

  queue.addEventListener("keydown", (event) => {
    const item = event.target.closest("li");
    const press = (action) => item.querySelector(`[value=${action}]`).click();
    const editor = item.querySelector("details");
    const modified = event.ctrlKey || event.metaKey;
    let keys = {};
    if (event.target.matches("textarea")) {
      if (modified) keys = { enter: () => press("redact") };
      else keys = { escape: () => ((editor.open = false), item.focus()) };
    } else if (!modified && !event.altKey) {
      keys = {
        j: () => item.nextElementSibling?.focus(),
        k: () => item.previousElementSibling?.focus(),
        // A key held down must not decide comments that nobody has read.
        r: () => event.repeat || press("release"),
        h: () => event.repeat || press("hide"),
        e: () => ((editor.open = true), editor.querySelector("textarea").focus()),
      };
    }
    const act = !event.isComposing && keys[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  });

  document.getElementById("keys").hidden = false;
  // Among decided comments, a stray key would undo a decision.
  if ("undecided" in queue.dataset) items[0].focus({ preventScroll: true });
})();
