// A marketplace's visit is one task. Leaving its page on a dead connection would show the browser's
// error, so the answers are sent from here until they arrive, and the reply takes this page's place.
function sendPatiently(form) {
  const words = form.parentNode.dataset;
  const status = make("p", { className: "status" });
  status.setAttribute("role", "status");
  one(".bar", form).prepend(status);
  let busy = false;
  const send = async () => {
    const reply = await post(location.pathname, [...new FormData(form)]).catch(() => null);
    const html = reply && isOurs(reply) && (await reply.text().catch(() => ""));
    if (!html) status.textContent = words[reply && reply.status === 500 ? "failed" : "waiting"];
    return html && { html, url: reply.url, refresh: reply.headers.get("Refresh") };
  };
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return dispatchEvent(new Event("online"));
    busy = true;
    status.textContent = words.sending;
    const { html, url, refresh } = await patiently(send);
    document.open();
    history.replaceState(null, "", url);
    document.write(html);
    document.close();
    scrollTo(0, 0);
    if (refresh) setTimeout(() => location.assign(refresh.replace(/^.*?url=/, "")), 1000);
  });
}

if (window.AbortController && !one("[data-phone]")) onTask((form) => form.dataset.task && sendPatiently(form));
if (one("form[data-auto]")) one("form[data-auto]").submit();
