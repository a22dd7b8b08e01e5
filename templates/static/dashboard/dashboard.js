// The theme's own scripts need 'unsafe-eval', so these few stand in for them.
document.documentElement.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);

const pause = (ms) => new Promise((go) => setTimeout(go, ms));

// Ask for a page until it stops answering 202, showing its progress in `box` meanwhile.
async function follow(url, box, part) {
  for (let wait = 250; ; wait = Math.min(wait * 1.3, 2000)) {
    const reply = await fetch(url).catch(() => null);
    if (reply) {
      url = reply.url;
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      if (reply.status !== 202) return page;
      box.replaceChildren(...page.querySelector(part).childNodes);
    }
    await pause(wait);
  }
}

addEventListener("DOMContentLoaded", () => {
  const busy = document.querySelector("[data-job=queued], [data-job=running]");
  if (busy) follow(location.href, busy, "[data-job]").then(() => location.reload());
  // After a small form in a long list, the list comes back where it was.
  const [page, height] = JSON.parse(sessionStorage.getItem("stay")) ?? [];
  sessionStorage.removeItem("stay");
  if (page === location.href) {
    document.querySelector(".messages")?.classList.add("floating");
    scrollTo(0, height);
  }
  // Once shown, a reload should work the figures out afresh.
  const here = new URL(location);
  if (!busy && here.searchParams.has("job")) {
    here.searchParams.delete("job");
    history.replaceState(null, "", here);
  }
  for (const box of document.querySelectorAll("[data-load]")) {
    follow(box.dataset.load, box, "[data-job]").then((page) => {
      box.replaceChildren(...page.querySelector("#content").childNodes);
    });
  }
});

addEventListener("click", async ({ target }) => {
  const menu = target.closest("[data-menu]");
  if (menu) menu.ariaExpanded = menu.closest(".sidebar").classList.toggle("open");
  target.closest(".messages.floating")?.remove();
  if (target.closest("[data-back] button")) history.back();
  const copy = target.closest("[data-copy] button");
  if (copy) {
    const box = copy.closest("[data-copy]").querySelector("input");
    box.select();
    // The clipboard API is missing on plain http, as on a local network.
    await (navigator.clipboard?.writeText(box.value) ?? document.execCommand("copy"));
    copy.textContent = "Copied";
  }
});

addEventListener("change", ({ target }) => {
  if (target.closest("form[data-filter]")) target.form.requestSubmit();
  if (target.matches("[data-all]")) {
    for (const box of target.form.querySelectorAll("[type=checkbox][name]")) box.checked = target.checked;
  }
});

addEventListener("submit", (event) => {
  const form = event.target;
  const { confirm: question, largest, most, limits } = form.dataset;
  const files = [...form.querySelectorAll("[type=file]")].flatMap((box) => [...box.files]);
  if (files.length > most || files.reduce((sum, file) => sum + file.size, 0) > largest) {
    event.preventDefault();
    alert(`${limits} Send a zip, or send it in parts.`);
  }
  if ("stay" in form.dataset) sessionStorage.setItem("stay", JSON.stringify([location.href, scrollY]));
  // A second click must not launch or upload again.
  if (form.ariaBusy || (question && !confirm(question))) event.preventDefault();
  if (!event.defaultPrevented && (event.submitter?.formMethod || form.method) === "post") form.ariaBusy = "true";
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});
