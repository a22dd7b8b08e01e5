// Lets a shared phone switch between its people, and each of them keep their link.

// Everyone who has worked on this phone, the latest first. A lone address is one person.
const people = {
  all: () => [].concat(recall("worker") || []).map((person) => (person.home ? person : { home: person })),
  put: (person) => keep("worker", [person, ...people.all().filter(({ home }) => home !== person.home)]),
  drop: (gone) => keep("worker", people.all().filter(({ home }) => home !== gone)),
};

function keepLink(card) {
  const [box, copy, share] = ["input", "[data-copy]", "[data-share]"].map((each) => one(each, card));
  // Unlike navigator.clipboard, this works without https.
  copy.onclick = () => (box.select(), document.execCommand("copy") && (copy.textContent = copy.dataset.copy));
  share.onclick = () => navigator.share({ url: box.value }).catch(() => {});
  [copy.hidden, share.hidden] = [false, !navigator.share];
}

{
  const { remember: own, openLink } = document.body.dataset;
  const called = (person) => person.nickname || person.name || one("[data-home]").textContent;

  function rememberWorker() {
    const home = document.body.dataset.remember;
    if (!home) return one("[data-notice=bad_link]") && people.drop(location.pathname.replace(/c\/\w+\/$/, ""));
    const who = one("[data-who]");
    const person = Object.assign({ home }, people.all().find((each) => each.home === home), { name: who.textContent });
    people.put(person);
    for (const each of all("[data-who]")) each.textContent = person.nickname || person.name;
  }

  function offerOthers(panel, current, choose) {
    const others = one("[data-others]", panel);
    others.textContent = "";
    for (const person of people.all().filter(({ home }) => home !== current)) {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "link" });
      button.textContent = `${panel.dataset.people} ${called(person)}`;
      button.onclick = () => choose(person);
      others.append(button);
    }
  }

  // On an open link, whoever is chosen goes on through their own.
  function goOnAs(person) {
    const panel = one("[data-people]");
    const address = person ? `${person.home}c/${openLink}/` : location.pathname;
    const [form, onward, someoneElse] = ["[data-start]", "[data-continue]", "[data-someone-else]"].map((each) => one(each));
    if (form) form.action = address;
    // Back can restore a page whose random number has made a worker already.
    if (form && !person) {
      const digits = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => (byte % 16).toString(16));
      form.elements.visit.value = digits.join("");
    }
    if (onward) Object.assign(onward, { href: address, hidden: !person });
    if (someoneElse) Object.assign(someoneElse, { hidden: !person, onclick: () => (goOnAs(null), one(".button", form).focus()) });
    Object.assign(one("[data-home]"), { href: person ? person.home : "", hidden: !person });
    one("[data-who]").textContent = one("[data-returning] bdi").textContent = person ? called(person) : "";
    one("[data-returning]").hidden = !person;
    one("[data-newcomer]").hidden = Boolean(person);
    offerOthers(panel, person && person.home, goOnAs);
    panel.hidden = false;
  }

  function switchFromMyWork(panel) {
    offerOthers(panel, own, ({ home }) => location.assign(home));
    const someoneElse = one("[data-someone-else]");
    if (someoneElse) someoneElse.onclick = () => location.assign(`${someoneElse.dataset.someoneElse}#new`);
    panel.hidden = !one("button", panel);
  }

  function thisPhone(card) {
    const [person] = people.all();
    if (!person) return; // no storage
    const name = Object.assign(one("input", card), { value: person.nickname || "" });
    name.oninput = () => {
      people.put(Object.assign(person, { nickname: name.value.trim() }));
      for (const each of document.querySelectorAll("[data-who]")) each.textContent = called(person);
    };
    const forget = one("[data-forget]", card);
    forget.onclick = () => {
      people.drop(own);
      forgetTasks(own);
      card.textContent = forget.dataset.forget;
    };
    card.hidden = false;
  }

  rememberWorker();
  const panel = one("[data-people]");
  if (openLink && people.all().length) goOnAs(location.hash === "#new" && one("[data-start]") ? null : people.all()[0]);
  if (openLink && location.hash === "#new") history.replaceState(null, "", location.pathname);
  addEventListener("pageshow", ({ persisted }) => persisted && openLink && people.all().length && goOnAs(people.all()[0]));
  if (own && panel) switchFromMyWork(panel);
  if (one("[data-this-phone]")) thisPhone(one("[data-this-phone]"));
  if (one("[data-own-link]")) keepLink(one("[data-own-link]"));
}
