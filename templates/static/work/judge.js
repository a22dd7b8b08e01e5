// Number keys and a warning for the pages on which raters choose answers. Both are optional.
if (one(".keys")) {
  let scales = [];
  const chosen = (scale) => scale.querySelector(":checked");

  function goTo(scale) {
    if (!scale) return one(".bar .button").focus();
    (chosen(scale) || scale.querySelector("input")).focus({ preventScroll: true });
    scale.closest(".row").scrollIntoView({ block: "nearest" });
    (scale.matches(".steps") ? scale.nextElementSibling : scale).scrollIntoView({ block: "nearest" });
  }

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches("#payee") || !one("[data-task]")) return;
    const here = event.target.closest(".scale");
    const scale = here || scales.find((each) => !chosen(each));
    // By the key's place, since Hindi, Tamil and French layouts type other characters there.
    const digit = /^(?:Digit|Numpad)([1-7])$/.exec(event.code);
    const input = digit && scale && scale.querySelectorAll("input")[digit[1] - 1];
    if (input) {
      input.click();
      // Stay at the preference while it contradicts the grades, so that the warning is read.
      const stay = scale.matches(".steps") && warn(scale.closest(".row"));
      goTo(stay ? scale : scales[scales.indexOf(scale) + 1]);
    } else if (event.key === "Backspace") {
      goTo(scales[Math.max(0, (scale ? scales.indexOf(scale) : scales.length) - 1)]);
    } else if (event.key === "Enter" && here) {
      goTo(scales[scales.indexOf(here) + 1]);
    } else return;
    event.preventDefault();
  });

  // The rule of lib/judgements.py.
  function warn(row) {
    const note = row.querySelector("[data-contradiction]");
    const values = [...row.querySelectorAll(":checked")].map(({ value }) => Number(value));
    if (!note || values.length < 3) return false;
    const [left, right, better] = values;
    note.hidden = better ? better * (right - left) >= 0 : Math.abs(right - left) < 2;
    return !note.hidden;
  }

  onTask((form) => {
    scales = all(".scale", form);
    for (const row of all(".row", form)) {
      row.addEventListener("change", () => warn(row));
      warn(row);
    }
  });
  if (matchMedia("(any-pointer: fine)").matches) {
    document.querySelector(".keys").hidden = false;
    document.body.classList.add("keyboard");
  }
}
